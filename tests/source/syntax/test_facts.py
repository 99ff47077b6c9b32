import pytest

from tests.source.syntax.samples import file
from vault.source.syntax.facts.bindings import bindings, likely_values
from vault.source.syntax.facts.literals import Worth
from vault.source.syntax.facts.signatures import bases, parameters
from vault.source.syntax.facts.stated import agrees
from vault.source.syntax.facts.values import value


def written(listed):
    def one(item):
        name = item.name or f"{{{written(item.parts)}}}"
        name = f"*{name}" if item.variadic else name
        return f"{name}={item.default.text}" if item.default else name

    return " ".join(map(one, listed))


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", "class A:\n  @f(1)\n  def f(self, a: dict[str, int], /, b=(1,2), *, c: str = ',', **d): pass", "a b=(1,2) c=',' *d"),
        ("a.py", "class f(Base):\n  def __init__(self, a=1): pass", "a=1"),
        ("a.py", "f = lambda a, b=1: a", "a b=1"),
        ("a.ts", "function f<T>(a: Map<K, V>, b?: (c: T) => void, d = 1, ...e: T[]) {}", "a b d=1 *e"),
        ("a.tsx", "const f: FC<P> = memo(({ a, b = 1 }: P, [c]) => a)", "{a b=1} {c}"),
        ("a.js", "exports.f = async a => a", "a"),
        ("a.js", "const a = { f: function (b) {} }", "b"),
        ("a.go", "package a\nfunc (s *S) f(a, b int, c ...string) (d error) {}", "a b *c"),
        ("a.rs", "fn f<'a, F: Fn(u8) -> u8>(&'a mut self, mut a: HashMap<A, B>, b: F) {}", "a b"),
        ("A.java", "class A { f f(@N(1) final List<A> a, int[] b, String... c) {} }", "a b *c"),
        ("A.java", "record f(int a, int b) {}", "a b"),
        ("A.cs", "class A { void f([N] ref int a, string b = null) {} }", "a b=null"),
        ("a.c", "int f(const char *a, int (*b)(int, int), int c[2]) {}", "a b c"),
        ("a.c", "int f(void);", ""),
        ("a.rb", "def f(a, b = 1, *c, d:, e: 2, &g)\nend", "a b=1 *c d e=2 g"),
        ("a.rb", "def f a, b\nend", "a b"),
        ("a.rb", "def f\n  g(a)\nend", ""),
        ("a.kt", "class f private constructor(val a: Int = 1, vararg b: T)", "a=1 *b"),
        ("a.swift", "func f(_ a: Int, to b: [K: V] = [:]) {}", "a b=[:]"),
        ("a.php", "<?php function f(?int $a, array &$b = []) {}", "a b=[]"),
        ("a.ex", "def f(a, b \\\\ 1) do\nend", "a b=1"),
        ("a.dart", "void f(int a, {required int b, int c = 1}) {}", "a b c=1"),
        ("a.sql", "CREATE FUNCTION f(IN a int, b text DEFAULT 'c') RETURNS int;", "a b='c'"),
    ],
)  # fmt: skip
def test_parameters_come_in_order_with_their_defaults(path, text, expected):
    source = file(path, text)
    assert written(parameters(source, *source.named("f"))) == expected


def test_a_default_has_its_line_and_its_worth():
    source = file("a.py", "LIMIT = 5\ndef f(\n    a,  # one, two\n    b=LIMIT * 2,\n): pass\n")
    assert parameters(source, *source.named("f"))[1].default == ("LIMIT * 2", 4, Worth("number", 10))


def test_a_constant_has_no_parameters():
    source = file("a.js", "const f = g(a)")
    assert parameters(source, *source.named("f")) is None


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", "A = 5_000", 5000),
        ("a.py", "A: Final[int] = 5e3  # five", 5000),
        ("a.py", "A = -(60 * 1000 + 2 ** 3)", -60008),
        ("a.py", "B, A = 1, 2", 2),
        ("a.py", "A = 'x'", "x"),
        ("a.py", "A = True", True),
        ("a.py", "class C:\n  A: int = Field(gt=1, default=5)", 5),
        ("a.py", "class C:\n  A: int = Field(5, gt=1)", 5),
        ("a.py", "A = timedelta(minutes=1, seconds=30)", 90),
        ("a.ts", "export const B = 2, A = 60 * B as number", 120),
        ("a.ts", "const c = { A: z.number().min(1).default(5) }", 5),
        ("a.rs", "const A: Duration = Duration::from_millis(1_500);", 1.5),
        ("a.rs", "static A: Option<u8> = Some(0x10u8);", 16),
        ("a.rs", 'const A: &str = r#"x"#;', "x"),
        ("a.rs", "struct C {\n  #[arg(long, default_value_t = 5)]\n  A: u8,\n}", 5),
        ("a.rs", 'struct C {\n  #[serde(default = "default_a")]\n  A: u8,\n}\nfn default_a() -> u8 {\n  5\n}', 5),
        ("a.go", "package a\nconst B, A = 1, 5 * time.Minute", 300),
        ("a.go", "package a\nvar A os.FileMode = 0644", 420),
        ("A.java", "class C { static final long B = 1, A = 1L << 10; }", 1024),
        ("A.java", "enum C { A(5) }", 5),
        ("A.cs", "class C { TimeSpan A { get; set; } = TimeSpan.FromSeconds(5); }", 5),
        ("a.c", "#define A (4 * 1024) /* bytes */\n", 4096),
        ("a.rb", "A = 5.minutes", 300),
        ("a.rb", "A = 'x'.freeze", "x"),
        ("a.kt", "private const val A: Long = 5L", 5),
        ("a.ex", "defmodule C do\n  @a 5_000\nend", 5000),
        ("a.sql", "CREATE TABLE c (A int DEFAULT 5 NOT NULL);", 5),
        ("a.yml", "A: two words # note", "two words"),
        ("a.json", '{"A": 5}', 5),
        ("a.toml", "A = false", False),
        ("Makefile", "A ?= 5", 5),
    ],
)
def test_a_literal_is_worth_the_same_however_it_is_spelled(path, text, expected):
    source = file(path, text)
    assert value(source, *source.named("A") or source.named("a")).worth.value == expected


@pytest.mark.parametrize(
    "expression",
    [
        "f(5)",
        "5 + b",
        "7 / 2",
        "f'{b}'",
        "5 if b else 6",
        "9 ** 9 ** 9",
        "1 << 99999",
        "A",
        "f(g(default=5))",
        "'a' 'b'",
    ],
)
def test_what_only_running_would_tell_has_text_and_no_worth(expression):
    source = file("a.py", f"b = f()\nA = {expression}")
    assert value(source, *source.named("A")) == (expression, 2, None)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "class C:\n  A: int"),
        ("a.ts", "interface C { A: 5 }"),
        ("a.c", "int A, B = 2;"),
        ("a.yml", "A:\n  b: 1"),
    ],
)
def test_a_type_or_a_neighbour_s_value_is_no_worth(path, text):
    source = file(path, text)
    found = value(source, *source.named("A"))
    assert found is None or found.worth is None


@pytest.mark.parametrize(
    ("stated", "expression", "expected"),
    [
        ("5,000", "5000", True),
        ("`5_000`", "5e3", True),
        ("three", "3", True),
        ("3", "5", False),
        ("0.5", "0.1", False),
        ("30 seconds", "30_000", True),
        ("30s", "timedelta(seconds=30)", True),
        ("30 ms", "timedelta(seconds=30)", False),
        ("2 MB", "2 * 1024 * 1024", True),
        ("60 * 1000", "60000", True),
        ("0o644", "420", True),
        ("50%", "0.5", True),
        ("30 seconds", "'30s'", True),
        ('"auto"', "'auto'", True),
        ("auto", "'manual'", False),
        ("true", "True", True),
        ("enabled", "False", False),
        ("null", "None", True),
        ("75", "None", None),
        ("large", "5", None),
        ("fast-path", "Mode.FAST_PATH", True),
        ("['a', 2]", "('a', 2)", True),
        ("[]", "['a']", False),
        ("5", "f()", None),
    ],
)
def test_prose_is_compared_with_a_value(stated, expression, expected):
    source = file("a.py", f"A = {expression}")
    assert agrees(stated, value(source, *source.named("A")).worth) is expected


@pytest.mark.parametrize(
    ("path", "text", "expected"),
    [
        ("a.py", "class Cart(a.Base, Generic[T, U], metaclass=M):\n  b: int", "Base Generic"),
        ("a.ts", "class Cart<T extends X> extends Base<T, U> implements A, B {}", "Base A B"),
        ("a.ts", "type Cart = Base & { a: 1 }", "Base"),
        ("a.rs", "#[derive(Debug, serde::Serialize)]\nstruct Cart;\nimpl<T> From<T> for Cart {}", "Debug Serialize From"),
        ("a.rs", "trait Cart: Send + Sync where Self: Sized {}", "Send Sync"),
        ("a.go", "package a\ntype Cart struct {\n\t*sync.Mutex\n\tBase\n\tsize int\n}", "Mutex Base"),
        ("A.java", "class Cart\n    extends Base implements A {}", "Base A"),
        ("a.cpp", "class Cart : public a::Base, private B {};", "Base B"),
        ("a.rb", "class Cart < A::Base\n  include B\n  C = { d: 1 }\nend", "Base B"),
        ("a.kt", "class Cart(val a: Int) : Base(a), B {\n}", "Base B"),
        ("a.php", "<?php class Cart extends \\A\\Base {\n  use B, C;\n}", "Base B C"),
    ],
)  # fmt: skip
def test_base_types_are_named(path, text, expected):
    assert bases(file(path, text), "Cart") == expected.split()


@pytest.mark.parametrize(
    ("path", "text", "role", "holder"),
    [
        ("a.py", "limit = 5", "definition", "limit"),
        ("a.py", "def f(a, limit: dict[str, int] = 5): pass", "default", "f"),
        ("a.py", "def f():\n  g(limit=5)", "use", "f"),
        ("a.py", "def f():\n  a = b.get('limit', 5)", "default", "f"),
        ("a.py", "p.add_argument('-l', '--limit', type=int, default=5)", "default", None),
        ("a.py", "DEFAULTS = {'limit': 5}", "default", "DEFAULTS"),
        ("a.ts", "function f() { return options.limit ?? 5 }", "default", "f"),
        ("a.ts", "function f() { const limit = a.b || 5 }", "default", "f"),
        ("a.ts", "function f({ limit = 5 }) {}", "default", "f"),
        ("a.rs", "impl Default for C {\n  fn default() -> C {\n    C { limit: 5 }\n  }\n}", "default", "C.default"),
        ("a.rs", "fn f() { g(a.limit.unwrap_or(5)) }", "default", "f"),
        ("a.go", 'package a\nfunc f() { flags.IntVarP(&a, "limit", "l", 5, "") }', "default", "f"),
        ("a.go", "package a\nfunc f() { limit := 5 }", "use", "f"),
        ("a.rb", "def f(limit: 5)\nend", "default", "f"),
        ("a.sh", 'f() {\n  echo "${limit:-5}"\n}', "default", "f"),
    ],
)
def test_each_binding_has_its_role_and_its_definition(path, text, role, holder):
    [found] = bindings(file(path, text), "limit")
    assert found.value.worth == Worth("number", 5)
    assert found.role == role
    assert role == "use" or {None, found.value.worth}.intersection(likely_values(file(path, text), "limit"))
    assert (found.definition and found.definition.name) == holder


def test_a_comparison_a_comment_or_another_name_binds_nothing():
    text = "if limit == 5 or limit >= 5: pass\n# limit = 5\nrate_limit = 5\nf('limit = 5', limit=g())\n"
    assert bindings(file("a.py", text), "limit") == []
