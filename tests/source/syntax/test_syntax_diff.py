import random
import re

import pytest

from tests.source.syntax.samples import SAMPLES, file, plain
from vault.source.syntax.syntax_diff import difference, fingerprint

TOKEN = re.compile(r"\w+|\s+|.")
OTHER_OPERATOR = {"+": "-", "*": "/", ">": "<", "=": "==", "!": "", "&": "|", ",": " +", ".": " ", "(": "[", ")": ""}


def compared(path, old, new, name=None, **options):
    """The difference, which the fingerprints must bear out."""
    was, now = file(path, old), file(path, new)
    before, after = (was.named(name), now.named(name)) if name else (None, None)
    assert name is None or before
    found = difference(was, now, before, after, **options)
    weights = ["layout", "comments", "annotations", "code"]
    for ignoring in weights[:3]:
        prints = {fingerprint(*side, ignoring=ignoring, **options) for side in ((was, before), (now, after))}
        assert (len(prints) == 1) == (weights.index(found) <= weights.index(ignoring))
    return found


def mutated(text, start, end, chance):
    """The text with one real change between two places."""
    body = text[start:end]
    tokens = TOKEN.findall(body)
    words = [index for index, token in enumerate(tokens) if token[0].isalnum()]
    signs = [index for index, token in enumerate(tokens) if token in OTHER_OPERATOR]
    word, other = chance.sample(words, 2)
    lines = body.split("\n")
    line = chance.randrange(len(lines))
    match chance.randrange(9):
        case 0:
            tokens[word] += "2"
        case 1:
            tokens[word] = ""
        case 2:
            tokens[word], tokens[other] = tokens[other], tokens[word]
        case 3 if signs:
            sign = chance.choice(signs)
            tokens[sign] = OTHER_OPERATOR[tokens[sign]]
        case 4:
            tokens = ["\n".join([*lines[:line], lines[line], *lines[line:]])]
        case 5:
            tokens = ["\n".join([*lines[:line], *lines[line + 1 :]])]
        case 6:
            tokens = [re.sub(r"\((\$?price +\+ +\$?count)\)", r"\1", body)]
        case 7:
            tokens = [chance.choice([body.replace("two  words", "two words"), body.replace("no comment", "a comment")])]
        case _:
            tokens[word] = tokens[word].swapcase()
    return text[:start] + "".join(tokens) + text[end:]


def reformatted(sample, chance):
    def place(found):
        if found[0] == "·":
            return " " * chance.randrange(3)
        return chance.choice(["", ",\n" + " " * 12] if found[0] == "‸" else ["", "  ", "\n" + " " * 12])

    return re.sub("[¶·‸]", place, sample)


@pytest.mark.parametrize("path", SAMPLES)
def test_mutated_code_is_never_layout_or_comments(path):
    chance, text = random.Random(path), plain(SAMPLES[path])
    old = file(path, text)
    [total] = old.named("total")
    end = re.search(r"\s*(end|})?\Z", text[: total.end]).start()  # a second closer would lie outside it
    for _ in range(80):
        changed = mutated(text, total.start, end, chance)
        if changed != text:
            new = file(path, changed)
            assert difference(old, new) in ("annotations", "code"), changed
            assert fingerprint(old, ignoring="comments") != fingerprint(new, ignoring="comments"), changed
            if changed.count("total") == 1:
                assert difference(old, new, [total], new.named("total")) in ("annotations", "code"), changed


@pytest.mark.parametrize("path", sorted(SAMPLES.keys() - {"a.nim"}))
def test_reformatted_code_is_layout(path):
    chance, text = random.Random(path), plain(SAMPLES[path])
    for _ in range(8):
        changed = re.sub(r"\n", lambda _: chance.choice(["\n", "\n\n", " \n"]), reformatted(SAMPLES[path], chance))
        assert compared(path, text, changed, "total") == "layout", changed
        if path != "a.vue":  # whose markup is compared exactly
            assert compared(path, text, changed) == "layout", changed


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "x = (a + b) * c", "x = a + b * c"),
        ("a.py", "x = a - (b - c)", "x = a - b - c"),
        ("a.py", "x = not (a and b)", "x = not a and b"),
        ("a.py", "x = (a < b) < c", "x = a < b < c"),
        ("a.py", "x = (-a) ** 2", "x = -a ** 2"),
        ("a.py", "x = (a,)", "x = (a)"),
        ("a.py", "x = a,", "x = a"),
        ("a.py", "x = a[1,]", "x = a[1]"),
        ("a.py", "(a,) = x", "(a) = x"),
        ("a.py", "f((a, b))", "f(a, b)"),
        ("a.py", "assert (a, b)", "assert a, b"),
        ("a.py", "x = ['a' 'b']", "x = ['a', 'b']"),
        ("a.py", "x = f'{a}'", "x = '{a}'"),
        ("a.py", "x = b'a'", "x = 'a'"),
        ("a.py", r"x = r'\n'", r"x = '\n'"),
        ("a.py", "x = f'{a = }'", "x = f'{a=}'"),
        ("a.py", 'x = "it\'s"', "x = 'it\"s'"),
        ("a.py", "if a:\n  b()\nc()", "if a:\n  b()\n  c()"),
        ("a.py", "for a in b:\n  if a:\n    c\n  else:\n    d", "for a in b:\n  if a:\n    c\nelse:\n    d"),
        ("a.py", "return_ = a\n-b", "return_ = a -b"),
        ("a.py", "def f():\n  f'{a()}'", "def f():\n  f'{b()}'"),
        ("a.py", "@cached\ndef f(): pass", "def f(): pass"),
        ("a.py", "x: Annotated[int, Field(gt=0)]", "x: Annotated[int, Field(gt=1)]"),
        ("a.py", "class A:\n  x: int", "class A:\n  x: int\n  y: int"),
        ("a.py", "#!/bin/python2\nx = 1", "#!/bin/python3\nx = 1"),
        ("a.js", "for (a;;) f()", "for (;a;) f()"),
        ("a.js", "function f() { return a }", "function f() { return\na }"),
        ("a.js", "a = b\n(c)", "a = b;\n(c)"),
        ("a.js", "a\n++\nb", "a++\nb"),
        ("a.js", "if (a); b()", "if (a) b()"),
        ("a.js", "x = [a,,]", "x = [a,]"),
        ("a.js", "x = () => ({})", "x = () => {}"),
        ("a.js", "x = (a?.b).c", "x = a?.b.c"),
        ("a.js", "x = new (f())()", "x = new f()()"),
        ("a.js", "x = `${a}`", "x = '${a}'"),
        ("a.js", "x = /a b/", "x = /a  b/"),
        ("a.jsx", "x = <p><a/> <b/></p>", "x = <p><a/><b/></p>"),
        ("a.jsx", "x = <p>a <b/></p>", "x = <p>a\n<b/></p>"),
        ("a.ts", "function f(a: string) {}", "function f(a: number) {}"),
        ("a.ts", "type A = (B | C)[]", "type A = B | C[]"),
        ("a.rs", "fn f() -> u8 { g() }", "fn f() -> u8 { g(); }"),
        ("a.rs", "fn f() { let x = (a,); }", "fn f() { let x = (a); }"),
        ("a.rs", "fn f() { (a.b)() }", "fn f() { a.b() }"),
        ("a.rs", "fn f() { vec![(a,)] }", "fn f() { vec![(a)] }"),
        ("a.rs", "fn f() { m!(a,) }", "fn f() { m!(a) }"),
        ("a.rs", "fn f() { m!((a + b) * c) }", "fn f() { m!(a + b * c) }"),
        ("a.rs", "fn f() { m!(a; b) }", "fn f() { m!(a b) }"),
        ("a.rs", "fn f() { g('a') }", 'fn f() { g("a") }'),
        ("a.rs", "fn f() { g(|| { a; }) }", "fn f() { g(|| a) }"),
        ("a.rs", "#[inline]\nfn f() {}", "fn f() {}"),
        ("a.rs", "pub use a::b;", "pub use a::c;"),
        ("a.go", "func f() { return\ng() }", "func f() { return g() }"),
        ("a.go", "//go:embed a.txt\nvar a string", "//go:embed b.txt\nvar a string"),
        ("a.c", "int x = 'a';", 'int x = "a";'),
        ("a.c", "#define F(x) x", "#define F (x) x"),
        ("a.c", "#define F(x) (x) * 2", "#define F(x) x * 2"),
        ("a.c", "void f() { TWICE((a + b)); }", "void f() { TWICE(a + b); }"),
        ("a.c", "void f() { while (a); b(); }", "void f() { while (a) b(); }"),
        ("a.c", "void f() { x = a+ ++b; }", "void f() { x = a++ +b; }"),
        ("a.c", "void f() { each(a) { x = a+ ++b } @ }", "void f() { each(a) { x = a++ +b } @ }"),
        ("A.java", "class A { int x = (int) (a + b); }", "class A { int x = (int) a + b; }"),
        ("A.cs", "class A { int[,] x; }", "class A { int[] x; }"),
        ("a.rb", 'x = "#{a}"', "x = '#{a}'"),
        ("a.rb", r'x = "\n"', r"x = '\n'"),
        ("a.rb", "f [1]", "f[1]"),
        ("a.rb", "f -1", "f - 1"),
        ("a.rb", "f a", "f\na"),
        ("a.rb", "f (a).b", "f(a).b"),
        ("a.rb", "begin\n a\nrescue Failure\nend", "begin\n a\nrescue\nFailure\nend"),
        ("a.rb", "x = <<~A\n  a  b\nA\n", "x = <<~A\n  a b\nA\n"),
        ("a.rb", "# frozen_string_literal: true\nx = 1", "# frozen_string_literal: false\nx = 1"),
        ("a.kt", "val x = a\n-b", "val x = a -b"),
        ("a.swift", "f(a -b)", "f(a - b)"),
        ("a.sh", 'echo "$a"', "echo '$a'"),
        ("a.sh", "a=1", "a = 1"),
        ("a.sh", "echo a#b", "echo a#c"),
        ("a.sh", "echo {a,b}", "echo {a, b}"),
        ("a.sh", "cat <<A\n# one\nA\n", "cat <<A\n# two\nA\n"),
        ("a.php", "<p>a</p> <?php f(); ?> # one", "<p>a</p> <?php f(); ?> # two"),
        ("a.yml", "a:\n  b: 1\nc: 2", "a:\n  b: 1\n  c: 2"),
        ("a.yml", "a: |\n  # one\n", "a: |\n  # two\n"),
        ("a.yml", "a: b  c", "a: b c"),
        ("a.scala", "if a then\n  b\nc", "if a then\n  b\n  c"),
        ("Makefile", "a:\n\tb", "a:\n  b"),
        ("a.unheard", "a # one", "a # two"),
        ("a.unheard", "a\n b", "a\n  b"),
    ],
)
def test_a_change_that_looks_slight_is_code(path, old, new):
    assert compared(path, old, new) == "code"


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("a.py", "x = a * b + c", "x = (a * b) + c"),
        ("a.py", "x = u'it\\'s'; y = 1, 2", 'x = "it\'s"\ny = (\n  1,\n  2,\n)'),
        ("a.py", "from a import b, c", "from a import (\n  b,\n  c,\n)"),
        ("a.py", "x = a + \\\n  b", "x = (\n  a\n  + b\n)"),
        ("a.py", "# one two\n# three\nx = 1", "# one\n# two three\nx = 1"),
        ("a.js", "f(a => a);\n[1].map(g);", "f((a) => a)\n;[1].map(g)"),
        ("a.js", "x = {'a': a && b || c}", "x = { a: (a && b) || c }"),
        ("a.jsx", "x = <p>a b <b/></p>", 'x = (\n  <p>\n    a\n    b{" "}\n    <b />\n  </p>\n)'),
        (
            "a.ts",
            "type A = B | C; interface D { a: 1, b: 2 }",
            "type A =\n  | B\n  | C\ninterface D {\n  a: 1;\n  b: 2;\n}",
        ),
        (
            "a.rs",
            "fn f() { match a { 1 => b(), _ => c(|| d) } }",
            "fn f() { match a { 1 => { b() } _ => c(|| { d }), } }",
        ),
        ("a.rb", "x = 'a'; y = 1", 'x = "a"\ny = 1'),
        ("a.c", "#define F(x) (x+1)", "#  define F(x) \\\n  (x + 1)"),
        ("a.yml", "a:\n  b: 1", "a:\n    b: 1\n"),
    ],
)
def test_what_a_formatter_does_is_layout(path, old, new):
    assert compared(path, old, new) == "layout"


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("a.py", 'def f():\n  "One."\n  g()', 'def f():\n  """Two."""\n  g()', "comments"),
        ("a.py", "def f():\n  g()", 'def f():\n  """One."""\n  g()', "comments"),
        ("a.py", "x = 1  # a < b", "x = 1  # a > b", "comments"),
        ("a.rs", "/// One.\nfn f() {}", "/// Two.\nfn f() { /* a /* b */ c */ }", "comments"),
        ("a.kt", "fun f() = 1 // one", "/** Two. */\nfun f() = 1", "comments"),
        ("a.ex", '@doc """\nOne.\n"""\ndef f, do: 1', '@doc "Two."\ndef f, do: 1', "comments"),
        ("a.sql", "SELECT 1; -- one", "SELECT 1; /* two */", "comments"),
        ("a.py", "def f(a, b=1):\n  c = 1", "def f(a: int, b: int = 1) -> None:\n  c: int = 1", "annotations"),
        ("a.py", "class A:\n  x: Optional[int] = 1  # a", "class A:\n  x: int | None = 1  # b", "annotations"),
        ("a.py", "import a\nx = 1", "from b import c\nif TYPE_CHECKING:\n  import d\nx = 1", "annotations"),
        ("a.ts", "const a = 1", "import b from 'b'\nconst a: number = 1", "annotations"),
        ("a.js", "f()", "const b = require('b');\nf()", "annotations"),
        ("a.rs", "use a::b;\nfn f() {}", "use a::{\n  b, c,\n};\nfn f() {}", "annotations"),
        ("a.go", 'package a\nimport "b"\nvar c int', 'package a\nimport (\n"b"\nd "d"\n)\nvar c int', "annotations"),
        ("A.java", "class A {}", "import b.C;\nclass A {}", "annotations"),
        ("A.cs", "class A {}", "using B;\nclass A {}", "annotations"),
        ("a.c", "int a;", "#include <b.h>\nint a;", "annotations"),
        ("a.rb", "a = 1", "require 'b'\na = 1", "annotations"),
        ("a.kt", "val a = 1", "import b.C\nval a = 1", "annotations"),
    ],
)
def test_comments_and_annotations_are_told_from_code(path, old, new, expected):
    assert compared(path, old, new) == expected


@pytest.mark.parametrize(
    ("path", "text", "name"),
    [
        ("a.py", "class A:\n    def f(self):\n        return '''\na\n''' + (b + c) * d\n", "f"),
        ("a.js", "class A { static async f() { return (b + c) * d } }", "f"),
        ("a.js", "const a = { f: (b + c) * d, g: 1 }", "a.f"),
        ("a.ts", "enum A { F = (b + c) * d, G }", "F"),
        ("a.ts", "class A { private readonly f: number = (b + c) * d; }", "f"),
        ("a.rs", "enum A { F = (b + c) * d, G }", "F"),
        ("a.go", "package a\nconst (\n\tF = (b + c) * d\n)", "F"),
        ("A.java", "enum A { F((b + c) * d), G }", "F"),
        ("A.cs", "class A { public int F { get; } = (b + c) * d; }", "F"),
        ("a.c", "enum a { F = (b + c) * d, G };", "F"),
    ],
)
def test_a_member_is_parsed_out_of_its_class(path, text, name):
    assert compared(path, text, text.replace("(b + c) * d", "((b+c) * d)"), name) == "layout"
    assert compared(path, text, text.replace("(b + c) * d", "b + c * d"), name) == "code"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class Cart:\n    size = 1\n    def add(self):\n        return 2\n"),
        ("a.ts", "class Cart {\n  size = 1;\n  add() { return 2; }\n}\n"),
        ("a.kt", "class Cart {\n  val size = 1\n  fun add() = 2\n}\n"),
    ],
)
def test_a_type_without_its_members_changes_with_its_fields_alone(path, text):
    assert compared(path, text, text.replace("2", "3"), "Cart", members=False) == "layout"
    assert compared(path, text, text.replace("1", "3"), "Cart", members=False) == "code"


def test_overloads_may_change_places():
    one, two = "void f(int a) {}", "void f() {}"
    assert compared("A.java", f"class A {{ {one} {two} }}", f"class A {{ {two} {one} }}", "f") == "layout"


def test_clauses_may_not_change_places():
    one, two = "def f(0), do: 1\n", "def f(_), do: 2\n"
    assert compared("a.ex", one + two, two + one, "f") == "code"


PINNED = {
    "a.py": "41ef844415913ef8",
    "a.js": "ffedbc6ca5c7c846",
    "a.ts": "537c86d2282e3a0a",
    "a.tsx": "cf715ca56d5cd9e6",
    "a.go": "64a23fe4fa481712",
    "a.rs": "75d2627849400eca",
    "A.java": "0670d13b204679be",
    "a.c": "e1e3accd21eeecd2",
    "a.cpp": "86cab759b3dc5d4d",
    "A.cs": "6f81039cc9498f1e",
    "a.rb": "7fbe1ce248b61392",
    "a.kt": "3ff8ebc25c3b3ba4",
    "a.swift": "c40f3b0ecd49d3a8",
    "a.php": "c5365f9b5581ec63",
    "a.dart": "760b8d8a0a0df5eb",
    "a.zig": "400043ee2843c652",
    "a.ex": "757ee1eb77a359ca",
    "a.lua": "44b0380e8d431967",
    "a.scala": "68c3c063923929b7",
    "a.sh": "536e07f3739c8f79",
    "a.sql": "a362f61fac16bb82",
    "a.vue": "9812a762d42a11de",
    "a.json": "5aae666a4114cacf",
    "a.toml": "e0be65a04e98e870",
    "a.yml": "ab9392ece916750b",
    "Makefile": "0c8cee8a9d2a5603",
    "a.nim": "e1660704e23164b9",
}


def test_stored_fingerprints_keep_their_meaning():
    """Stamps hold these. If one must change, so must the version."""
    files = {path: file(path, plain(sample)) for path, sample in SAMPLES.items()}
    found = {path: fingerprint(source, source.named("total")) for path, source in files.items()}
    assert found == PINNED
