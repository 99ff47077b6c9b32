import marshal

import pytest

from tests.source.syntax.samples import file
from vault.source.syntax.changed_lines import changed_words
from vault.source.syntax.definitions import Definition
from vault.source.syntax.facts.bindings import bindings
from vault.source.syntax.source_file import SourceFile
from vault.source.syntax.syntax_diff import difference

# What the name means is between « and ».
PARSED = [
    ("a.py", "Cart.add", "class Cart:\n    «@cached\n    def add(self):\n        pass»\n"),
    ("a.js", "total", "«export const total = (y) => y + 2;»\n"),
    ("a.js", "build", "module.exports = «function build() {\n  return 1\n}»\n"),
    ("a.jsx", "Row", "export default memo(«function Row() {\n  return 1\n}»)\n"),
    ("a.tsx", "Row", "«const Row = forwardRef(function Row(a, b) {\n  return 1\n})»\n"),
    ("a.js", "Cart.add", "const Cart = class Cart {\n  «add() {}»\n}\n"),
    ("a.go", "Cart.add", "package a\n«func (c *Cart[T]) add() {}»\n"),
    ("a.go", "B", "package a\nconst (\n\t«A, B = 1, 2»\n)\n"),
    ("a.go", "A", "package a\n«var A = 1»\n"),
    ("a.rb", "Cart::QUERY", "class Cart\n  «QUERY = <<~SQL.strip\n    a\n  SQL»\nend\n"),
    ("a.rs", "Cart::add", "impl<T> Cart<T> {\n    «fn add() {}»\n}\n"),
    ("a.c", "point.y", "typedef struct point { «int x, y;» } point;\n"),
    ("a.cpp", "Cart::add", "«int Cart::add() { return 1; }»\n"),
    ("a.h", "Cart.add", "class SHOP_EXPORT Cart {\n public:\n  «int add();»\n};\n"),
    ("a.rb", "Cart#add", "class Cart\n  «def add\n  end»\nend\n"),
    ("A.java", "Cart", "«class Cart {\n  Cart() {}\n}»\n"),
    ("A.java", "Cart.Cart", "class Cart {\n  «Cart() {}»\n}\n"),
    ("A.cs", "Cart", "namespace Shop { «class Cart {\n  Cart() {}\n}» }\n"),
    ("a.cpp", "Cart", "namespace shop { «class Cart {\n  Cart();\n}»; }\n"),
]
GUESSED = [
    ("a.rs", "NAMES", "lazy_static! {\n    static ref A: u8 = 1;\n    «pub static ref NAMES: Vec<u8> = {\n        f()\n    };»\n}\n"),
    ("a.rs", "DEPTH", "thread_local!(«static DEPTH: Cell<u8> = Cell::new(0)»);\nfn f() {}\n"),
    ("a.py", "B", "«A, B = (\n    1,\n    2,\n)»\nC = 3\n"),
    ("a.py", "Cart.size", "class Cart:\n  def __init__(self):\n    «self.size: Dict[\n      a,\n      Union[\n        b,\n      ],\n    ] = {}»\n    self.b = 1\n"),
    ("a.py", "Cart.size", "class Cart:\n    def f(self):\n        self.size = 2\n    def __init__(self):\n        «self.size: Dict[a, b] = g(\n            1)»\n"),
    ("a.js", "Cart.size", "class Cart {\n  constructor() { «this.size = 1»; }\n}\n"),
    ("a.ts", "Cart.size", "class Cart {\n  constructor(«private size: number») {}\n}\n"),
    ("a.ts", "Mode.Slow", "enum Mode { Fast = 1, «Slow», Off }\n"),
    ("A.java", "Point.y", "record Point(int x, «int y») {}\n"),
    ("a.rb", "Cart.open", "class Cart\n  «scope :open, -> {\n    where(a: 1)\n  }»\n  def a; end\nend\n"),
    ("a.rb", "Cart.size", "class Cart\n  «attr_reader :name, :size»\nend\n"),
    ("a.rb", "Cart#add", "class Cart\n  «define_method(:add) do |x|\n    x\n  end»\nend\n"),
    ("a.kt", "Cart.add", 'class Cart(val a: Int) {\n  // fun add\n  «@Test\n  fun <T> add(n: Int): String {\n    return "}"\n  }»\n  fun b() {}\n}\n'),
    ("a.kt", "Cart.LIMIT", "class Cart {\n  companion object {\n    «const val LIMIT = 5»\n  }\n}\n"),
    ("a.swift", "Mode.slow", "enum Mode: String {\n  «case fast, slow»\n  case off\n}\n"),
    ("a.swift", "Cart.add", "extension Cart {\n  «func add<T>(_ a: T) where T: A, T: B {\n    b()\n  }»\n}\n"),
    ("a.php", "Cart::add", "<?php\nclass Cart\n{\n    «public static function add()\n    {\n        return 1;\n    }»\n}\n"),
    ("a.php", "Cart::$size", "<?php\nclass Cart {\n    «private ?int $size = 1;»\n}\n"),
    ("a.ex", "Cart.add", "defmodule Shop.Cart do\n  «def add(a) do\n    a\n  rescue\n    _ -> 1\n  end»\n  def b, do: 1\nend\n"),
    ("a.zig", "Cart.add", "pub const Cart = struct {\n    size: u8,\n    «pub fn add() u8 {\n        return 1;\n    }»\n};\n"),
    ("a.vue", "add", "<template><p>It's {</p></template>\n<script>\nexport default {\n  methods: {\n    «add() {\n    }»,\n  },\n}\n</script>\n"),
    ("a.svelte", "size", "<script>\n  «export let size = 1;»\n</script>\n<p>{size}</p>\n"),
    ("a.sh", "add", "«add() {\n  case $1 in\n    a) cat <<A\n}\nA\n  esac\n}»\nadd\n"),
    ("a.sql", "add", "«CREATE OR REPLACE FUNCTION add(a int)\nRETURNS int AS $$\nSELECT 1;\n$$ LANGUAGE sql;»\nSELECT 2;\n"),
    ("a.sql", "carts.size", 'create table if not exists "carts" (\n  id int,\n  «size int not null»,\n  primary key (id)\n);\n'),
    ("a.lua", "Cart.add", "«function Cart:add(a)\nreturn a\nend»\nlocal b = 1\n"),
    ("a.dart", "Cart.add", "class Cart {\n  «Future<int> add(int a) async {\n    return a;\n  }»\n}\n"),
    ("a.scala", "Cart.add", "class Cart:\n  «def add(a: Int): Int =\n    a + 1»\n  def b = 2\n"),
    ("Makefile", "build-docs", ".PHONY: build-docs\n«build-docs: a b\n\tone\n\n\ttwo»\nother:\n"),
    ("Makefile", "PORT", "«PORT ?= 80»\n"),
    ("justfile", "test", '«test name="a": build\n    cargo test»\n'),
    ("a.toml", "tool.ruff.size", "size = 1\n[tool.ruff]\n«size = [\n  2,\n]»\nb = { c = 1 }\n[other]\n"),
    ("a.toml", "tool.ruff", "«[tool.ruff]\nsize = 1»\n\n[other]\n"),
    ("a.yml", "jobs.steps", "jobs:\n  «steps:\n  - run: |\n      b: it's\n  - c: 1»\n  other: 1\n"),
    ("a.json", "scripts.test:unit", '{"a": 1, "scripts": {«"test:unit": "b, c"», "d": 2}}'),
    ("a.proto", "Cart.size", "message Cart {\n  «int32 size = 1;»\n}\n"),
    ("a.tf", "logs", '«resource "bucket" "logs" {\n  size = 1\n}»\n'),
    ("a.nim", "add", "«proc add(a: int): int =\n  a + 1»\n\nproc b() = discard\n"),
    ("a.clj", "add-item", "«(defn add-item [a]\n  (+ a 1))»\n(defn b [])\n"),
    ("a.f90", "add", "«subroutine add(a)\n  a = 1\nend subroutine»\n"),
    ("a.jl", "add", "«function add(a)\n    a\nend»\n"),
]  # fmt: skip


def unmarked(path, text):
    return file(path, text.replace("«", "").replace("»", ""))


@pytest.mark.parametrize(("path", "name", "text"), PARSED + GUESSED)
def test_a_name_means_the_block_that_it_opens(path, name, text):
    source = unmarked(path, text)
    before, _, rest = text.partition("«")
    meant = rest.partition("»")[0]
    [found] = source.named(name)
    assert source.read()[found.start : found.end].decode() == meant
    assert (found.first_line, found.last_line) == (before.count("\n") + 1, (before + meant).count("\n") + 1)
    assert found.guessed == ((path, name, text) in GUESSED)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.kt", "fun f() {\n  val size = 1\n  size(2) { }\n}\n"),
        ("a.kt", '// fun size() {}\nval a = """\nfun size() {}\n"""\n'),
        ("a.js", "app.get('/', function () {\n  var size = 1\n})\n"),
        ("a.ts", "import {\n  type size,\n} from 'a'\n"),
        ("a.rb", "A = <<~CSS\n  size = 1\nCSS\nvalidates :size\n"),
        ("a.cpp", "class size;\n"),
        ("a.md", "size = 1\n"),
    ],
)
def test_a_use_or_a_local_variable_opens_no_block(path, text):
    assert file(path, text).named("size") == []


def test_a_file_saved_on_windows_is_the_same():
    text = "class Cart {\n  fun add() {}\n}\n"
    assert file("A.KT", "\ufeff" + text.replace("\n", "\r\n")).blocks == file("a.kt", text).blocks


def test_a_member_of_another_owner_is_not_found():
    assert file("a.kt", "class Cart {\n  fun add() {}\n}\n").named("Basket.add") == []


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        (
            "a.py",
            "class Cart:\n  a: int\n  def __init__(self):\n    self.b = self.a = 1\n  def c(self): pass\n",
            "a __init__ b c",
        ),
        ("a.rs", "struct Cart { a: u8 }\nimpl Cart { fn b() {} }\nimpl Drop for Cart { fn drop() {} }\n", "a b drop"),
        ("a.go", "package a\ntype Cart struct {\n\ta, b int\n}\nfunc (c Cart) d() {}\n", "a b d"),
        ("a.go", "package a\nfunc (c *Cart) d() {}\n", "d"),
        ("a.ts", "enum Cart { A, B = 2, C }\n", "A B C"),
        ("A.java", "class Cart { int a; void b() {} void b(int c) {} static { a = 1; } }\n", "a b"),
        ("a.kt", "enum class Cart(val a: Int) {\n  B(1),\n  C(2);\n  fun d() {}\n}\n", "a B C d"),
    ],
)
def test_members_come_in_order(path, text, expected):
    assert [item.short_name for item in file(path, text).members("Cart")] == expected.split()


def test_a_constructor_is_found_from_its_class():
    source = file("A.java", "class Cart {\n  Cart() {}\n  void add() {}\n}\n")
    assert [item.name for item in source.constructors(*source.named("Cart"))] == ["Cart.Cart"]


def test_the_innermost_definition_holds_a_line():
    source = file("a.py", "import a\nclass Cart:\n  def add(self):\n    self.b = 1\n  C, D = 1, 2\n")
    found = [source.definition_at(line) for line in range(1, 7)]
    assert [item and item.name for item in found] == [None, "Cart", "Cart.add", "Cart.add", "Cart.D", None]


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", '"""size"""\nf("#", size)  # size\nsizes = 1\n'),
        ("a.rs", '/* size /* */ size */\nf::<\'a>("//", size);\n// size\n'),
        ("a.js", "// size\nf(/'\\//, '--size')\n/* size */\n"),
        ("a.sql", "-- size\nSELECT size\n"),
        ("a.unheard", "# size\nsize -- size\n; size\n"),
    ],
)
def test_a_word_in_a_comment_is_no_use_of_it(path, text):
    assert file(path, text).lines_using("size") == [2]


def test_a_word_that_only_comments_have_is_not_used():
    assert not file("a.go", "// size\nvar maxsize int\n").uses("size")


def test_an_outline_can_be_kept_as_plain_values():
    found = file("a.py", "def f(): pass\n").definitions
    assert [Definition._make(row) for row in marshal.loads(marshal.dumps(list(map(tuple, found))))] == found


OLD = "import a\n\nregister(1)\n\ndef f():\n    g(limit)\n    h()\n"


def test_changed_words_are_those_of_changed_lines_outside_comments():
    old, new = file("a.py", OLD), file("a.py", OLD.replace("(limit)", "(size)  # note").replace("1", "2"))
    assert changed_words(old, new, old.named("f"), new.named("f")) == ({"g", "limit"}, {"g", "size"})


def test_steps_that_change_places_are_changed_lines():
    old, new = file("a.sh", "one\ntwo\n"), file("a.sh", "two\none\n")
    removed, added = changed_words(old, new)
    assert removed == added != set()


@pytest.mark.parametrize("path", ["a.py", "a.js", "a.rs", "a.kt", "a.yml", "a.unheard"])
@pytest.mark.parametrize(
    "data",
    [b"a = " + b"(" * 3000 + b"1" + b")" * 3000, b"class a {" * 1500, b"a = 1" + b" + 1" * 3000, b'a = "\xff\0' * 500],
    ids=["brackets", "classes", "line", "bytes"],
)
def test_hostile_text_gets_an_answer(path, data):
    old, new = SourceFile.of(path, data), SourceFile.of(path, data + b"\nb = 2")
    assert difference(old, new) == "code"
    assert all(found.value.line == 1 for found in bindings(old, "a"))
    assert changed_words(old, new)[0] == set()
