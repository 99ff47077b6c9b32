"""One small program in many languages, for the property tests.

Each has a function `total`. A `¶` is a place where a formatter may break the line, a `·` one where it may put any number
of spaces or none, and a `‸` one where it may put a trailing comma if it breaks the line. All else is meaningful.
"""

import re

from vault.source.syntax.source_file import SourceFile

SAMPLES = {
    "a.py": """class Cart:
    def total(¶self,¶price,¶count·=·2‸):
        label·=·"two  words # no comment"
        if price·>·10 and not count:
            self.note(¶label,¶[¶1,¶2‸]‸)
        return (price·+·count)·*·3
""",
    "a.js": """class Cart {
  total(¶price,¶count·=·2‸)·{
    const label·=·"two  words // no comment";
    if (price·>·10·&&·!count)·{¶note(¶label,¶[¶1,¶2‸]‸);¶}
    return (price·+·count)·*·3;
  }
}
""",
    "a.ts": """export class Cart {
  total(¶price:·number,¶count·=·2‸):·number·{
    const label·=·`two  words ${·price·} // no comment`;
    if (price·>·10·&&·!count)·{¶note(¶label,¶[¶1,¶2‸]‸);¶}
    return (price·+·count)·*·3;
  }
}
""",
    "a.tsx": """export function total(¶price:·number,¶count·=·2‸)·{
  const sum·=·(price·+·count)·*·3;
  return <p title="two  words // no comment">Sum:{·sum·}</p>;
}
""",
    "a.go": """package a

func (c *Cart) total(¶price int,¶count int‸) int {
	label·:=·"two  words // no comment"
	if price·>·10·&&¶!done(count) {
		note(¶label,¶[]int{¶1,¶2‸}‸)
	}
	return (price·+·count)·*·3
}
""",
    "a.rs": """impl Cart {
    fn total(¶&self,¶price:·u8,¶count:·u8‸)·->·u8¶{
        let label·=¶"two  words // no comment";
        if price·>·10¶&&·!done(count)·{¶note(¶label,¶vec![¶1,¶2‸]‸);¶}
        (price·+·count)·*·3
    }
}
""",
    "A.java": """class Cart {
  int total(¶int price,¶int count)¶{
    String label·=¶"two  words // no comment";
    if (price·>·10¶&&·!done(count))·{¶note(¶label,¶new int[]·{¶1,¶2‸});¶}
    return (price·+·count)·*·3;
  }
}
""",
    "a.c": """int total(¶int price,¶int count)¶{
    char *label·=¶"two  words // no comment";
    if (price·>·10¶&&·!count)·{¶note(¶label,¶1,¶2);¶}
    return (price·+·count)·*·3;
}
""",
    "a.cpp": """class Cart {
  int total(¶int price,¶int count·=·2)¶{
    auto label·=¶"two  words // no comment";
    if (price·>·10¶&&·!count)·{¶note(¶label,¶{¶1,¶2‸});¶}
    return (price·+·count)·*·3;
  }
};
""",
    "A.cs": """class Cart {
  int total(¶int price,¶int count·=·2)¶{
    var label·=¶"two  words // no comment";
    if (price·>·10¶&&·!Done(count))·{¶Note(¶label,¶new[]·{¶1,¶2‸});¶}
    return (price·+·count)·*·3;
  }
}
""",
    "a.rb": """class Cart
  def total(¶price,¶count·=·2)
    label·=·"two  words # no comment"
    if price > 10 && !count
      note(¶label,¶[¶1,¶2‸]‸)
    end
    3 * (price + count)
  end
end
""",
    "a.kt": """class Cart {
  fun total(¶price:·Int,¶count:·Int·=·2‸):·Int·{
    val label·=·"two  words ${name("a  b")} // no comment"
    if (price·>·10)·{¶note(¶label,¶1,¶2‸)¶}
    return (price·+·count)·*·3
  }
}
""",
    "a.swift": """struct Cart {
  func total(¶price: Int,¶count: Int = 2) -> Int {
    let label = "two  words \\(name("a  b")) // no comment"
    if price > 10 {¶note(¶label,¶[¶1,¶2‸])¶}
    return (price + count) * 3
  }
}
""",
    "a.php": """<?php
class Cart {
  function total(¶$price,¶$count·=·2‸)¶{
    $label·=¶"two  words # no comment";
    if ($price·>·10)·{¶note(¶$label,¶[¶1,¶2‸]‸);¶}
    return ($price·+·$count)·*·3;
  }
}
""",
    "a.dart": """class Cart {
  int total(¶int price,¶int count‸)·{
    final label·=¶"two  words // no comment";
    if (price·>·10)·{¶note(¶label,¶[¶1,¶2‸]‸);¶}
    return (price·+·count)·*·3;
  }
}
""",
    "a.zig": """pub fn total(¶price:·u8,¶count:·u8‸) u8·{
    const label·=¶"two  words // no comment";
    if (price·>·10)·{¶note(¶label,¶1,¶2‸);¶}
    return (price·+·count)·*·3;
}
""",
    "a.ex": """defmodule Cart do
  def total(¶price,¶count) do
    label = "two  words # no comment"
    if price > 10, do: note(¶label,¶[¶1,¶2‸])
    (price + count) * 3
  end
end
""",
    "a.lua": """function total(¶price,¶count)
  local label·=¶"two  words -- no comment"
  if price·>·10 then note(¶label,¶{¶1,¶2‸}) end
  return (price·+·count)·*·3
end
""",
    "a.scala": """object Cart {
  def total(price: Int, count: Int = 2): Int = {
    val label = "two  words // no comment"
    (price + count) * 3
  }
}
""",
    "a.sh": """total() {
  label="two  words # no comment"
  if [ "$1" -gt 10 ]; then note "$label" 1 2; fi
  echo $(( (price + count) * 3 ))
}
""",
    "a.sql": """CREATE VIEW total AS
  SELECT (price·+·count)·*·3,¶'two  words -- no comment'
  FROM cart WHERE price·>·10;
""",
    "a.vue": """<template><p>It's {{ sum }}</p></template>
<script setup>
function total(¶price,¶count·=·2)·{
  const label·=·"two  words // no comment"
  return (price·+·count)·*·3
}
</script>
""",
    "a.json": """{¶"total":¶{¶"price":·10,¶"label":¶"two  words // no comment",¶"counts":·[¶1,¶2¶]¶}¶}\n""",
    "a.toml": """[total]\nprice·=·10\nlabel·=·"two  words # no comment"\ncounts·=·[¶1,¶2‸]\n""",
    "a.yml": """total:\n  price: 10\n  label: "two  words # no comment"\n  counts:\n    - 1\n    - 2\n""",
    "Makefile": """total: price count\n\techo "two  words" # no comment\n\tnote 1 2\n""",
    "a.nim": """proc total(price: int, count = 2): int =\n  let label = "two  words # no comment"\n  (price + count) * 3\n""",
}


def plain(sample):
    return re.sub("[¶·]", " ", sample).replace("‸", "")


def file(path, text):
    return SourceFile.of(path, text.encode())
