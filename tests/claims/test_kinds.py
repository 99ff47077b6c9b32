"""What each kind of claim finds, and what it leaves alone."""

import pytest

from tests.rule_examples import check_examples
from vault.claims.catalog import all_kinds

CART = "class ShoppingCart:\n    def add_item(self, item):\n        self.items.append(item)\n"
FILLER = "".join(f"filler_{number} = {number}\n" for number in range(20))
ORIGIN = "class Origin:\n    scheme: str\n    host: str\n    port: int\n"
CITES = "---\nfiles: [{}]\n---\n"


@pytest.mark.parametrize("kind", all_kinds(), ids=lambda kind: kind.name)
def test_example_is_what_the_kind_reports(kind, tmp_path):
    check_examples(kind.name, kind.doc, tmp_path)


# For each case: the page, the code as it was, the change, and the one finding.
FOUND = {
    "a link to a file that is gone": ("See [it](src/a.py).", {"src/a.py": "a = 1\n"}, {"src/a.py": None}, "error[missing-path] `src/a.py` existed"),
    "the end of a path": ("See `cli/run.go`.", {"src/cli/run.go": "package cli\n"}, {"src/cli/run.go": None}, "error[missing-path]"),
    "a path in a command": ("```sh\npython src/old.py\n```", {"src/old.py": "a = 1\n"}, {"src/old.py": None}, "error[missing-path]"),
    "a type inside another": ("It gives `Vec<Options>`.", {"a.rs": "struct Options {}\n"}, {"a.rs": "fn a() {}\n"}, "error[missing-name]"),
    "a parameter beside its function": ("```py\nsend(max_tries=1)\n```", {"a.py": "def send(max_tries):\n    pass\n"}, {"a.py": "def send():\n    pass\n"}, "error[outdated-sample]"),
    "an import in a sample": ("```js\nimport { lintAll } from 'shop'\n```", {"a.ts": "export const lintAll = () => 1\n"}, {"a.ts": None}, "error[outdated-sample]"),
    "a type in a program's output": ("```\nat Shop.RunUtils.Start()\n```", {"a.cs": "class RunUtils {}\n"}, {"a.cs": None}, "warning[outdated-sample]"),
    "a path that never was": ("See `src/cli/start.py`.", {"src/cli/run.py": "a = 1\n"}, None, "warning[missing-path]"),
    "a line far from its definition": ("`ShoppingCart` (`cart.py:2`) holds them.", {"cart.py": FILLER + CART}, None, "error[wrong-line] `ShoppingCart` is at cart.py:21"),
    "a line past the end": ("See `cart.py:90`.", {"cart.py": CART}, None, "error[wrong-line] `cart.py:90` is past the end"),
    "lines that slipped a little": ("See `cart.py:1-3`.", {"cart.py": CART}, {"cart.py": "import os\n" + CART}, "note[wrong-line]"),
    "a name that only a comment still has": ("Call `parseAll`.", {"a.ts": "export function parseAll() {}\n"}, {"a.ts": "// parseAll is gone\n"}, "error[missing-name]"),
    "a name in plain text": ("The job calls load_items first.", {"a.rb": "def load_items\nend\n"}, {"a.rb": "x = 1\n"}, "error[missing-name]"),
    "a member that moved to another type": ("Call `ShoppingCart.add_item`.", {"cart.py": CART}, {"cart.py": "class ShoppingCart:\n    pass\n\n\n" + CART.replace("ShoppingCart", "Basket")}, "error[missing-member]"),
    "a member that a Rust trait does not bring": ("See `RealClient::poll`.", {"a.rs": "trait Client: Any + Send {\n    fn send(&self);\n}\nstruct RealClient {\n    id: u8,\n}\nimpl Client for RealClient {\n    fn send(&self) {}\n}\n"}, None, "warning[missing-member]"),
    "a Go flag": ("Pass `--dry-run`.", {"a.go": 'var dry = flag.Bool("dry-run", false, "")\n'}, {"a.go": "var a = 1\n"}, "error[missing-flag]"),
    "a flag that clap derives": ("Pass `--dry-run`.", {"a.rs": "struct A {\n    #[arg(long)]\n    dry_run: bool,\n}\n"}, {"a.rs": "struct A {}\n"}, "error[missing-flag]"),
    "a package script": ("Run `npm run check-all`.", {"package.json": '{"scripts": {"check-all": "tsc"}}'}, {"package.json": '{"scripts": {}}'}, "error[missing-target]"),
    "a default in a table": ("| name | default |\n|---|---|\n| `retry_limit` | 3 |", {"a.py": "def run(retry_limit=3):\n    pass\n"}, {"a.py": "def run(retry_limit=4):\n    pass\n"}, "error[wrong-value] `retry_limit` was 3"),
    "a default under its heading": ("## retry_limit\n\nDefault: `3`. It bounds the tries.", {"a.py": "retry_limit = 3\n"}, {"a.py": "retry_limit = 4\n"}, "error[wrong-value] `retry_limit` was 3"),
    "a choice that is marked as the default": ("- `run_mode`: `'fast'` (default) or `'safe'`.", {"a.py": "def run(run_mode='fast'):\n    pass\n"}, {"a.py": "def run(run_mode='safe'):\n    pass\n"}, "error[wrong-value]"),
    "a value in another unit": ("`TIMEOUT_MS` is 30 seconds.", {"a.ts": "const TIMEOUT_MS = 30_000\n"}, {"a.ts": "const TIMEOUT_MS = 5_000\n"}, "error[wrong-value]"),
    "a value that two kinds see": (CITES.format("a.py") + "Here `MAX_RETRIES` is 3.", {"a.py": "MAX_RETRIES = 3\n"}, {"a.py": "MAX_RETRIES = 9\n"}, "error[wrong-value]"),
    "a setting in its own table": (CITES.format("app.toml") + "- `[search]` has `delay_ms = 120`.", {"app.toml": "[search]\ndelay_ms = 120\n[hints]\ndelay_ms = 120\n"}, {"app.toml": "[search]\ndelay_ms = 0\n[hints]\ndelay_ms = 120\n"}, "error[wrong-value]"),
    "a constant that never had the value": ("`MAX_ITEMS` is 10.", {"a.py": "MAX_ITEMS = 20\n"}, None, "error[wrong-value] `MAX_ITEMS` is 20, and not 10"),
    "a default that never had the value": ("`max_items` defaults to 10.", {"a.py": "max_items = 20\n"}, None, "warning[wrong-value]"),
    "a keyword that a function never took": ("Call `send_mail(to, urgent=True)`.", {"a.py": "def send_mail(to):\n    pass\n"}, None, "error[wrong-parameters]"),
    "a parameter that came later": ("`send_mail(to)` sends it.", {"a.py": "def send_mail(to):\n    pass\n"}, {"a.py": "def send_mail(to, body):\n    pass\n"}, "warning[wrong-parameters]"),
    "a member that came later": ("It is a `Point { x, y }`.", {"a.rs": "struct Point {\n    x: u8,\n    y: u8,\n}\n"}, {"a.rs": "struct Point {\n    x: u8,\n    y: u8,\n    z: u8,\n}\n"}, "warning[wrong-members]"),
    "a member of a type whose methods call macros": ("See `RealClient::poll`.", {"a.rs": "struct RealClient {}\nimpl RealClient {\n    fn send(&self) {\n        log!(1);\n    }\n}\n"}, None, "warning[missing-member]"),
    "a line that slipped by one": ("See `cart.py:2`.", {"cart.py": CART}, {"cart.py": "import os\n" + CART}, "note[wrong-line]"),
    "a variable with the project's name": ("Set `WEB_SHOP_CA_BUNDLE`.", {"pyproject.toml": '[project]\nname = "web-shop"\n'}, None, "warning[missing-name] `WEB_SHOP_CA_BUNDLE`"),
    "a variable with a Go module's name": ("Set `SHOP_CA_BUNDLE`.", {"go.mod": "module example.com/a/shop/v2\n"}, None, "warning[missing-name]"),
    "a field that a type is said to hold": ("An `Origin` holds `scheme`, `host` and `realm`.", {"a.py": ORIGIN}, None, "warning[wrong-members] `Origin` has no `realm`"),
    "a field among the fields of a type": ("The fields of `Origin` are `scheme`, `host`, `port` and `realm`.", {"a.py": ORIGIN}, None, "warning[wrong-members] `Origin` has no `realm`"),
    "a field in a list": ("`Origin` has these attributes:\n\n- `scheme`: how\n- `realm`: whose\n- `host`: where", {"a.py": ORIGIN}, None, "warning[wrong-members] `Origin` has no `realm`"),
    "a field in a table that is gone": ("## `Origin`\n\n| field | use |\n|---|---|\n| `host` | where |\n| `port` | which |", {"a.py": ORIGIN, "b.py": "port = 1\n"}, {"a.py": ORIGIN.replace("    port: int\n", "")}, "error[wrong-members] `Origin` had `port`"),
    "a value that a namesake is still given": ("The output has `schema_version: 1`.", {"db.go": "package a\nconst SchemaVersion = 1\n", "out.go": "package a\nfunc out() Report {\n\treturn Report{SchemaVersion: 1}\n}\n"}, {"db.go": "package a\nconst SchemaVersion = 9\n"}, "warning[wrong-value]"),
    "a variable with another fallback in one place": ("`SHOP_LOG_LEVEL` defaults to `info`.", {"a.py": "def test_run():\n    return os.getenv('SHOP_LOG_LEVEL', 'debug')\n"}, None, "warning[wrong-value]"),
    "a key of a table of defaults": ("Set `maxItems`.", {"a.ts": "const defaults = {\n  maxItems: 1,\n}\n"}, {"a.ts": None}, "error[missing-name]"),
    "a variable that a library may read": ("Set `AWS_SESSION_TOKEN`.", {"a.py": "import os\nos.getenv('AWS_SESSION_TOKEN')\n"}, {"a.py": None}, "warning[missing-variable]"),
    "a type's name in a manual's plain text": ("Fill the ShoppingCart.", {"cart.py": CART}, {"cart.py": None}, "warning[missing-name]"),
    "a name in a sample of another language": ("```cpp\ntimer.StopAndAdd();\n```", {"A.cs": "class A {\n  void StopAndAdd() {}\n}\n"}, {"A.cs": None}, "warning[outdated-sample]"),
    "a value of a name of one word": ("`timeout` defaults to 3.", {"a.py": "def run(timeout=3):\n    pass\n"}, {"a.py": "def run(timeout=4):\n    pass\n"}, "warning[wrong-value]"),
    "a count of tests": ("`tests/test_a.py` has 2 tests.", {"tests/test_a.py": "def test_a(): ...\ndef test_b(): ...\n"}, {"tests/test_a.py": "def test_a(): ...\n"}, "error[wrong-count]"),
}  # fmt: skip


@pytest.mark.parametrize(("text", "code", "change", "expected"), FOUND.values(), ids=FOUND)
def test_false_statement_is_found(after, text, code, change, expected):
    [finding] = after(text + "\n", code, change)
    assert f"{finding.severity}[{finding.rule}] {finding.message}".startswith(expected)


def test_signature_that_a_page_about_the_code_shows_is_compared(after):
    text = "```ts\nfunction makeCart(owner): { total, refund }\n```\n"
    code = {"a.ts": "export function makeCart(owner: string) {\n  return { total: 0 }\n}\n"}
    [finding] = after(text, code, page="ARCHITECTURE.md")
    assert finding.message == "`makeCart` has nothing named `refund` (a.ts:1)"


def test_name_that_the_page_took_along_to_another_library_is_only_doubted(after):
    page = "Fill a `ShoppingCart`.\n\n```py\nfrom {} import ShoppingCart\n```\n"
    [finding] = after(page.format("cart"), {"cart.py": CART}, {"cart.py": None, "README.md": page.format("carts")})
    assert (finding.line, finding.severity) == (1, "warning")


def test_copy_of_another_projects_release_is_not_read(after):
    assert after("See `ShoppingCart`.\n", {"cart.py": CART}, {"cart.py": None}, page="grep-1.2.3/README.md") == []


@pytest.mark.parametrize(("binding", "severity"), [("", "error"), ('class::<RealClient>().def("poll");', "warning")])
def test_page_about_the_code_is_wrong_about_a_member_unless_a_binding_may_give_it(after, binding, severity):
    code = {"a.rs": "struct RealClient {}\n", "b.rs": f"fn bind() {{ {binding} }}\n"}
    [finding] = after("See `RealClient.poll`.\n", code, page="AGENTS.md")
    assert (finding.rule, finding.severity) == ("missing-member", severity)


QUIET = {
    "a path that git ignores": ("It writes `src/out/made.py`.", {"src/out/made.py": "a = 1\n"}, {"src/out/made.py": None, ".gitignore": "out/\n"}),
    "a path that the program makes": ("It writes `conf/local.toml`.", {"conf/local.toml": "a = 1\n"}, {"conf/local.toml": None, "a.py": "open('conf/local.toml', 'w')\n"}),
    "a path in a program's output": ("```\nFiles:\n  src/old.py\n```", {"src/old.py": "a = 1\n"}, {"src/old.py": None}),
    "a word of a menu": ("Open `Build Options`.", {"a.swift": "struct Options {}\n"}, {"a.swift": "let a = 1\n"}),
    "a key that some parameter was spelled like": ("```yaml\nlowMark: 1\n```", {"a.go": "package a\nfunc sortAll(lowMark int) {}\n"}, {"a.go": "package a\n"}),
    "a function that the sample defines": ("```elixir\npoll_now(1)\ndefp poll_now(a), do: a\n```", {"a.ex": "defmodule A do\n  defp poll_now(state) do\n    state\n  end\nend\n"}, {"a.ex": None}),
    "a variable that a function was spelled like": ("```kotlin\nshow(rootView.stack)\n```", {"a.kt": "fun rootView() {}\n"}, {"a.kt": None}),
    "a program that a build makes": ("```sh\nserver/server\n```", {"server/server": b"\x7fELF\0"}, {"server/server": None}),
    "a line in an example": ("Name it, e.g. `ShoppingCart` in `cart.py:2`.", {"cart.py": FILLER + CART}, None),
    "a placeholder": ("Edit `src/cli/your_command.py`.", {"src/cli/run.py": "a = 1\n"}, None),
    "line 1, for the whole file": ("`ShoppingCart` (`cart.py:1`) holds them.", {"cart.py": FILLER + CART}, None),
    "lines of a named commit": ("Audited at `371df32b`. All line numbers refer to that commit.\n\nSee `cart.py:2`.", {"cart.py": CART}, {"cart.py": FILLER + CART}),
    "a line in a definition's comment": ("`addItem` (`a.ts:4`) adds.", {"a.ts": "let a\n\n/**\n" + " * More.\n" * 12 + " */\nfunction addItem() {}\n"}, None),
    "a name that the code only used": ("It calls `renderToString`.", {"a.ts": "import { renderToString } from 'x'\nrenderToString()\n"}, {"a.ts": "let a\n"}),
    "a name that only a test defined": ("Try `make_cart`.", {"tests/test_a.py": "def make_cart(): ...\n"}, {"tests/test_a.py": None}),
    "a name in a generated file": ("Use `isDefined`.", {"a.d.ts": "// Generated by a plugin\ndeclare const isDefined: any\n"}, {"a.d.ts": None}),
    "a name that moved to another file": ("See `ShoppingCart`.", {"cart.py": CART}, {"cart.py": "a = 1\n", "shop.py": CART}),
    "a label that a constant was spelled like": ("Choose `MEDIUM`.", {"a.ts": "const MEDIUM = 2\n"}, {"a.ts": "let a\n"}),
    "a member of another library's base": ("Call `ShoppingCart.save_all`.", {"cart.py": CART.replace("Cart:", "Cart(Model):")}, None),
    "another program's flag": ("Run `git push --dry-run`.", {"a.py": 'p.add_argument("--dry-run")\n'}, {"a.py": "a = 1\n"}),
    "a flag that the code only passed on": ("Run `hyperfine --export-json`.", {"a.ts": "const options = [\n  '--export-json',\n]\n"}, {"a.ts": "let a\n"}),
    "a target that never was": ("Run `make deploy`.", {"Makefile": "test:\n\ttrue\n"}, None),
    "a variable that is set to something else": ("Try `SHOP_TOP=10`.", {"a.py": "import os\ntop = os.getenv('SHOP_TOP', 3)\n"}, None),
    "a value in one use of the program": ("`no_color` defaults to `false`.", {"issues/258/compose.yaml": "no_color: true\n"}, None),
    "a constant that spells its own name": ("## SHOP_PROFILE\n\nDefaults to `minimal`.", {"a.rs": 'const SHOP_PROFILE: &str = "SHOP_PROFILE";\n'}, None),
    "a function with a method's name": ("Call `start_recording(title=1)`.", {"a.py": "class Dog:\n    def start_recording(self, path):\n        pass\n"}, None),
    "test data that a manual runs the program on": ("```sh\nshop test/fixtures/a.js\n```", {"test/fixtures/a.js": "let a\n"}, {"test/fixtures/a.js": None}),
    "a variable that is put together": ("Set `WEB_SHOP_API_KEY`.", {"package.json": '{\n"name": "web-shop"}', "a.py": "api_key = None\n"}, None),
    "a switch that some branch turns on": ("`skip_verify` defaults to `false`.", {"a.ts": "if (local) options.skip_verify ??= true\n"}, None),
    "a list of other things than a type's members": ("`Origin` is made by these methods:\n\n- `parse`\n- `guess`\n- `host`", {"a.py": ORIGIN}, None),
    "a member that a macro may make": ("See `RealClient::poll`.", {"a.rs": "struct RealClient {}\nimpl RealClient {\n    getters!(poll);\n}\n"}, None),
    "a library's function that the program had wrapped": ("Why not `ts.findAll`?", {"a.ts": "import ts from 'ts'\nexport function findAll() {}\n"}, {"a.ts": None}),
    "several values of one type": ("It holds `ShoppingCarts`.", {"cart.py": CART}, None),
    "a name that links to another project": ("See [`ShoppingCard`](https://example.com/card).", {"cart.py": CART}, None),
    "a variable that one script sets": ("`SHOP_RETRY_LIMIT` defaults to 3.", {"scripts/try.sh": "export SHOP_RETRY_LIMIT=9\n"}, None),
    "a name in brackets after a denial": ("It uses objects, not the older array-based API (`ShoppingCart`).", {"cart.py": CART}, {"cart.py": None}),
    "a Windows path": ("See `src\\Cli\\ShoppingCart.py`.", {"cart.py": CART}, None),
    "a brand that a variant was named for": ("It runs on iOS.", {"a.rs": "enum Agent {\n    iOS,\n}\n"}, {"a.rs": None}),
    "a variable that a script only passed on": ("Set `PCRE_STATIC=1`.", {"a.sh": "PCRE_STATIC=1\ncargo build\n"}, {"a.sh": None}),
    "a path that links to a fixed commit": ("See [`src/a.py`](https://example.com/blob/12cb796f/src/a.py).", {"src/a.py": "a = 1\n"}, {"src/a.py": None}),
    "a field of a hexadecimal id": ("| name | type |\n|---|---|\n| `PARAM_ADDRESS` 2 | text |", {"a.h": "#define PARAM_ADDRESS 2\n"}, {"a.h": "#define PARAM_ADDRESS 0x0502\n"}),
    "a report of work that was done": ("- Added `ShoppingCart` to the shop", {"cart.py": CART}, {"cart.py": None}),
    "a key that the code passed to a library": ("Give it `apiHandlers`.", {"a.ts": "const server = new Server({\n  apiHandlers: {},\n})\n"}, {"a.ts": None}),
    "a type of a package of examples": ("Write a `StarFinder`.", {"api/src/main/kotlin/examples/A.kt": "class StarFinder\n"}, {"api/src/main/kotlin/examples/A.kt": None}),
    "the key of a setting": ("`SERVER_FAST_READS` defaults to `false`.", {"A.java": 'class A {\n  static final String SERVER_FAST_READS = "reads.fast";\n}\n'}, None),
    "a name that a build now makes": ("Pass `SNAPSHOT_LEVEL`.", {"src/generated/a.py": "SNAPSHOT_LEVEL = 1\n"}, {"src/generated/a.py": None}),
    "a name in another library's stub": ("It speaks `OpenTracing`.", {"sorbet/gems/a.rbi": "module OpenTracing\nend\n"}, {"sorbet/gems/a.rbi": None}),
    "a service that a module was named like": ("Wait for the `copy_database` service.", {"a.rs": "mod copy_database;\n"}, {"a.rs": None}),
    "a name in a column of old ones": ("| Old name | New name |\n|---|---|\n| `ShoppingCart` | none |", {"cart.py": CART}, {"cart.py": None}),
    "a name in a row that says it is gone": ("| Name | State |\n|---|---|\n| `ShoppingCart` | **Dropped** |", {"cart.py": CART}, {"cart.py": None}),
    "a setting that each plugin has": ("".join(f"## {name}\n\n`service_name` defaults to `{name}`.\n\n" for name in ("aws", "grpc", "sql")), {"sql.py": "service_name = 'sql'\n"}, None),
    "a name that only a mock defined": ("Use `ServiceAccounts`.", {"mock_core.go": "package a\nfunc ServiceAccounts() {}\n"}, {"mock_core.go": None}),
    "a member of another library's type": ("Make it in `Fragment.add_item`.", {"cart.py": CART}, {"cart.py": None}),
    "the dotted key of a setting": ("Set `ShoppingCart.max-items`.", {"cart.py": CART}, None),
    "a path whose backslashes were escaped": ("`cache_dir` defaults to `C:\\k\\cache`.", {"values.yaml": "cache_dir: C:\\k\\cache\n"}, {"values.yaml": "cache_dir: C:\\\\k\\\\cache\n"}),
    "a true page": ("`ShoppingCart.add_item(item)` is in `cart.py:2`.", {"cart.py": CART}, {"cart.py": CART + FILLER}),
}  # fmt: skip


@pytest.mark.parametrize(("text", "code", "change"), QUIET.values(), ids=QUIET)
def test_statement_that_only_looks_false_raises_nothing(after, text, code, change):
    assert after(text + "\n", code, change) == []


@pytest.mark.parametrize(
    ("sample", "severity"),
    [
        ("import shop\nshop.StoreUrl('x')", "error"),
        ("import warehouse\nwarehouse.StoreUrl('x')", "warning"),
        ("make_logger(translate_time=True)", "warning"),
        ("LogOptions(translate_time=True)", "error"),
    ],
)
def test_manuals_sample_may_mean_another_librarys_name(after, sample, severity):
    old = "class StoreUrl:\n    pass\n\n\nclass LogOptions:\n    translate_time: bool = False\n"
    new = {"shop/core.py": "class LogOptions:\n    pass\n"}
    [finding] = after(f"```python\n{sample}\n```\n", {"shop/core.py": old}, new, page="docs/guide.md")
    assert (finding.rule, finding.severity) == ("outdated-sample", severity)
