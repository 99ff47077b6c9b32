import pytest

from vault.freshness.narrowing import compare_definition
from vault.source import definitions as module
from vault.source.definitions import definitions
from vault.source.source_file import SourceFile

# Each has a method `Cart.add` whose body holds `x + 1`, and a function or method `total` that holds `y + 2`.
SAMPLES = {
    "a.py": "class Cart:\n    @cached\n    def add(self, x):\n        return x + 1\ndef total(y):\n    return y + 2\n",
    "a.js": "class Cart {\n  add(x) { return x + 1; }\n}\nexport const total = (y) => y + 2;\n",
    "a.ts": "export class Cart<T> {\n  add(x: number) { return x + 1; }\n}\nfunction total(y: number) { return y + 2; }\n",
    "a.tsx": "class Cart {\n  add(x: number) { return <b>{x + 1}</b>; }\n}\nconst total = (y: number) => y + 2;\n",
    "a.go": "package a\nfunc (c *Cart) add(x int) int { return x + 1 }\nfunc total(y int) int { return y + 2 }\n",
    "a.rs": "impl<T> Cart<T> {\n    fn add(x: u8) -> u8 { x + 1 }\n}\nfn total(y: u8) -> u8 { y + 2 }\n",
    "A.java": "class Cart {\n  int add(int x) { return x + 1; }\n  int total(int y) { return y + 2; }\n}\n",
    "a.c": "struct Cart { int add[x + 1]; };\nstatic int *total(int y) { return y + 2; }\n",
    "a.cpp": "int Cart::add(int x) { return x + 1; }\nnamespace n { int total(int y) { return y + 2; } }\n",
    "A.cs": "namespace N { class Cart {\n  int add(int x) { return x + 1; }\n  int total(int y) => y + 2;\n} }\n",
    "a.rb": "class Cart\n  def add(x)\n    x + 1\n  end\nend\ndef total(y)\n  y + 2\nend\n",
}


def statuses(path, old, new, name="Cart.add"):
    files = (SourceFile(path, text.encode, lambda text=text: definitions(path, text.encode())) for text in (old, new))
    return [change.status for change in compare_definition(*files, name, lambda definition: None)]


@pytest.mark.parametrize("path", SAMPLES)
def test_each_language_tells_a_change_from_a_reformatting(path):
    text = SAMPLES[path]
    assert statuses(path, text, text.replace("x + 1", "x + 5")) == ["stale"]
    assert statuses(path, text, text.replace("y + 2", "y + 5"), "total") == ["stale"]
    assert statuses(path, text, "\n" + text.replace("x + 1", "x+1").replace("y + 2", "y + 5")) == []
    assert statuses(path, text, text.replace("add", "put")) == ["broken"]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        (
            "a.py",
            "def f(a, b):\n  return g('x')\n",
            'def f(\n    a,\n    b,\n):\n    return (\n        g("x")\n    )\n',
            [],
        ),
        ("a.py", "def f():\n  if a:\n    b()\n  c()\n", "def f():\n  if a:\n    b()\n    c()\n", ["stale"]),
        ("a.py", "def f():\n  return 'a b'\n", "def f():\n  return 'a  b'\n", ["stale"]),
        ("a.py", "def f():\n  a()\n  b()\n", "def f():\n  b()\n  a()\n", ["stale"]),
        ("a.js", "function f() { return [1, 2] }", "function f() {\n  return [\n    1,\n    2,\n  ];\n}", []),
    ],
)
def test_layout_is_not_meaning(path, old, new, expected):
    assert statuses(path, old, new, "f") == expected


@pytest.mark.parametrize("head", ["impl Cart {", "impl<F: Fn(u8)> Cart<F>\nwhere F: Fn(u8) {"])
def test_large_file_has_the_same_definitions_without_its_bodies(head, monkeypatch):
    methods = "".join(f'    fn add{n}(x: u8) -> u8 {{\n        let y = "}}";\n        x\n    }}\n' for n in range(500))
    data = f"pub(crate) struct Cart {{\n    size: u8,\n}}\n{head}\n{methods}}}\n".encode()
    quick = definitions("a.rs", data)
    monkeypatch.setattr(module, "_HOLLOWED_BYTES", len(data))
    assert quick == definitions("a.rs", data) and len(quick) == 503
