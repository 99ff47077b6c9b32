import random

import pytest

from vault.source.syntax import outline as module
from vault.source.syntax.definitions import definitions_in
from vault.source.syntax.grammars import grammar_of, parse
from vault.source.syntax.outline import Outlined, outline

# A type's opening, a method, a field, the type's end, and a function, each with a number at the `@`.
PARTS = {
    "a.py": ("class C@:\n", "    @d\n    def m@(self):\n        return @\n\n", "    f@ = 1\n", "", "def g@():\n    def h(): pass\n"),
    "a.ts": ("export class C@ {\n", "  m@() {\n    return @\n  }\n", "  f@ = 1\n", "}\n", "const g@ = () => {\n  h()\n}\n"),
    "a.rs": ("impl C@ {\n", '    /// A.\n    #[d]\n    fn m@() {\n        "}";\n    }\n', "    const F@: u8 = 1;\n", "}\n", "fn g@() {\n    h()\n}\n"),
    "a.go": ("type C@ interface {\n", "\tm@()\n", "\tf@()\n", "}\n", "func (c *C) g@() {\n\th()\n}\n"),
    "A.java": ("class C@ {\n", "  @D\n  int m@() {\n    return @;\n  }\n", "  int f@;\n", "}\n", "enum G@ { A }\n"),
    "a.cpp": ("struct C@ {\n", "  int m@() {\n    return @;\n  }\n", "  int f@;\n", "};\n", "int g@() {\n  h();\n}\n"),
    "A.cs": ("class C@ {\n", "  int m@()\n  {\n    return @;\n  }\n", "  int f@;\n", "}\n", "enum G@ { A }\n"),
    "a.rb": ("class C@\n", "  # A.\n  def m@\n    @\n  end\n", "  F@ = 1\n", "end\n", "def g@\n  h\nend\n"),
}  # fmt: skip
STRAY_LINES = [
    "/*\n",
    "*/\n",
    '"""\n',
    "`\n",
    "}\n",
    "{\n",
    "end\n",
    "\n",
    "// a\n",
    "    x\n",
    "#if A\n",
    "#endif\n",
    "if a:\n",
]


def program(path):
    def numbered(part, number):
        return part.replace("@d", "\0d").replace("@D", "\0D").replace("@", str(number)).replace("\0", "@")

    opening, method, field, closing, function = PARTS[path]
    layout = [opening, field, *[method] * 6, field, *[method] * 4, closing, *[function] * 5] * 3
    return [numbered(part, number) for number, part in enumerate(layout)]


def edited(parts, chance):
    parts = list(parts)
    for _ in range(chance.randint(1, 3)):
        here, there = sorted(chance.sample(range(len(parts)), 2))
        match chance.randrange(8):
            case 0:
                del parts[here]
            case 1:
                parts.insert(there, parts[here])
            case 2:
                parts.insert(here, chance.choice(STRAY_LINES))
            case 3:
                opener, closer = chance.choice(
                    [("/*\n", "*/\n"), ('"""\n', '"""\n'), ("mod m {\n", "}\n"), ("(() => {\n", "})()\n")]
                )
                parts[here:there] = [opener, *parts[here:there], closer]
            case 4:
                parts[here] = parts[here].replace("C", "D").replace("m", "n")
            case 5:
                parts[here] = parts[here].replace("\n", "\n\n", 1)
            case 6:
                parts[here] = parts[here].replace("\n  ", "\n").lstrip()
            case _:
                parts[here:there] = parts[here:there][::-1]
    return parts


@pytest.fixture
def parsed_sizes(monkeypatch):
    """Every file counts as large, and the size of each text that is parsed is recorded."""
    sizes = []

    def recording(grammar, data):
        sizes.append(len(data))
        return parse(grammar, data)

    monkeypatch.setattr(module, "LARGE_BYTES", 0)
    monkeypatch.setattr(module, "parse", recording)
    return sizes


@pytest.mark.parametrize("path", PARTS)
def test_another_version_makes_no_difference_to_an_outline(path, parsed_sizes):
    chance, parts = random.Random(path), program(path)
    first = "".join(parts).encode()
    like = Outlined(first, outline(path, first))
    for _ in range(80):
        data = "".join(edited(parts, chance)).encode()
        full = outline(path, data)
        assert outline(path, data, like) == full, data.decode()
        assert outline(path, first, Outlined(data, full)) == like.definitions, data.decode()


@pytest.mark.parametrize("path", PARTS)
def test_what_another_version_shares_is_not_parsed_again(path, parsed_sizes):
    old = "".join(program(path)).encode()
    like = Outlined(old, outline(path, old))
    outline(path, old.replace(b"m4", b"n4"), like)
    full, derived = parsed_sizes
    assert derived < 0.8 * full


@pytest.mark.parametrize("head", ["impl Cart {", "impl<F: Fn(u8)> Cart<F>\nwhere F: Fn(u8) {"])
def test_large_file_has_the_same_definitions_without_its_bodies(head):
    methods = "".join(f'    fn add{n}(x: u8) -> u8 {{\n        let y = "}}";\n        x\n    }}\n' for n in range(500))
    data = f"pub(crate) struct Cart {{\n    size: u8,\n}}\n{head}\n{methods}}}\n".encode()
    grammar = grammar_of("a.rs")
    found = [item._replace(reusable=False) for item in outline("a.rs", data)]
    assert found == definitions_in(parse(grammar, data), grammar, data)
    assert len(found) == 503


def test_parse_that_takes_too_long_is_given_up():
    assert outline("a.js", b"a = " + b"=/[" * 30_000) is None


def test_file_past_the_limit_has_no_outline():
    assert outline("a.py", b"x = 1\n" * module.MAX_SOURCE_BYTES) is None
