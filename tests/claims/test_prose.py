"""Which sentences assert a thing, in English, Chinese and Korean, and how a writer silences one."""

import pytest

from vault import Vault

BEFORE = {"cart.py": "MAX_ITEMS = 30\n\n\ndef apply_discount(price):\n    return price\n", "src/old.py": "a = 1\n"}
AFTER = {"cart.py": "MAX_ITEMS = 50\n", "src/old.py": None}
FALSE = "`apply_discount` takes a tenth off.\n"


def found_in(project, pages):
    """The lines and rules of the findings in each page, once the code has changed under all of them."""
    project.commit({**BEFORE, **pages})
    project.commit(AFTER)
    found = {page: [] for page in pages}
    for finding in Vault(project.path).check():
        found[finding.path].append((finding.line, finding.rule))
    return found


def numbered(texts):
    return {f"page-{number}.md": text for number, text in enumerate(texts)}


def test_denials_and_the_past_raise_nothing(project):
    pages = numbered(
        [
            "There is no `apply_discount`.",
            "Use the cart instead of `apply_discount`.",
            "`apply_discount` was removed.",
            "Previously, `apply_discount` in `src/old.py` did that.",
            "Older builds ran `apply_discount`.",
            "The original cart implementation had a race:\n\n- **State:**\n  - `apply_discount`",
            "# Cart\n\n## Migrating from 1.0\n\n" + FALSE,
            FALSE + "\nFrom 2.0 on, `apply_discount` is not needed anymore.",
            "~~`apply_discount` takes a tenth off.~~",
            "<!-- `apply_discount` takes a tenth off. -->",
            "```python\n# Before\napply_discount(1)\n```",
            "```diff\n- apply_discount(1)\n```",
            "不再使用`apply_discount`。",
            "以前`apply_discount`负责打折。",
            "`apply_discount` 함수는 삭제되었습니다.",
        ]
    )
    assert found_in(project, pages) == {page: [] for page in pages}


def test_records_are_passed_over_and_named(project):
    records = {
        "CHANGELOG.md": FALSE,
        "docs/adr/0001-cart.md": FALSE,
        "docs/2024-05-01-cart.md": FALSE,
        "docs/2024-05-carts.md": FALSE,
        "specs/cart.md": FALSE,
        "docs/design/002-carts.md": FALSE,
        "docs/coupons.md": "# Coupons\n\n## Implementation status: done\n\n" + FALSE,
        "docs/UpgradeGuide.md": FALSE,
        "docs/CartCleanupPlan.md": FALSE,
        "docs/better-carts.md": "## Current state\n\n## Proposed solution\n\n" + FALSE,
        "docs/cart-plan.md": FALSE,
        "docs/faults.md": "# Discovery Log\n\n" + FALSE,
        "docs/old.md": "# Cart\n\n> This page is **outdated**.\n\n" + FALSE,
        "docs/prices.md": "# Prices\n\nDate: 2024-05-01\n\n" + FALSE,
    }
    living = {
        "docs/carts.md": "## Current state\n\n" + FALSE,
        "docs/cart.md": "---\nstatus: draft\ndate: 2024-05-01\n---\n" + FALSE,
        "history.md": "---\nfiles: [cart.py]\n---\n" + FALSE,
    }
    found = found_in(project, records | living)
    assert {page for page in found if found[page]} == set(living)
    assert sorted(project.json("check", expect=1)["records"]) == sorted(records)


def test_invented_name_is_doubted_unless_it_is_an_example_or_another_librarys(project):
    quiet = ["React's `useSyncStore` reads it.", "For example, `load_prices` reads it.", "A `load_prices` would help."]
    found = found_in(project, {"AGENTS.md": "\n\n".join([*quiet, "The cart's `load_totals` reads it."])})
    assert found == {"AGENTS.md": [(7, "missing-name")]}


@pytest.mark.parametrize(
    "lines",
    [
        ["折扣由`apply_discount`计算。", "折扣由apply_discount函数计算。", "入口在src/old.py中。", "`MAX_ITEMS`默认为30。", "最多30个（`MAX_ITEMS`）。"],
        ["할인은 `apply_discount`가 계산합니다.", "할인은 apply_discount가 계산합니다.", "진입점은 src/old.py에 있습니다.", "`MAX_ITEMS`의 기본값은 30입니다.", "최대 30개입니다(`MAX_ITEMS`)."],
    ],
    ids=["Chinese", "Korean"],
)  # fmt: skip
def test_other_languages_are_checked_as_english_is(project, lines):
    rules = ["missing-name", "missing-name", "missing-path", "wrong-value", "wrong-value"]
    found = found_in(project, numbered(lines))
    assert list(found.values()) == [[(1, rule)] for rule in rules]


def test_silencing_reaches_only_as_far_as_it_says(project):
    both = "`apply_discount` is in `src/old.py`."
    pages = {
        "line.md": f"{both} <!-- vault-ignore -->\n{FALSE}",
        "paragraph.md": f"<!-- vault-ignore -->\n{both}\n{FALSE}\n{FALSE}",
        "one-rule.md": f"{both} %% vault-ignore: missing-path %%\n",
        "sample.md": "```python\napply_discount(1)  # vault-ignore\napply_discount(2)\n```\n",
        "property.md": f"---\nvault-ignore: missing-name\n---\n{both}\n",
        "quoted.md": f"{both} Write `<!-- vault-ignore -->` to silence it.\n",
    }
    assert found_in(project, pages) == {
        "line.md": [(2, "missing-name")],
        "paragraph.md": [(5, "missing-name")],
        "one-rule.md": [(1, "missing-name")],
        "sample.md": [(3, "outdated-sample")],
        "property.md": [(4, "missing-path")],
        "quoted.md": [(1, "missing-name"), (1, "missing-path")],
    }


def test_page_gives_the_same_findings_however_it_was_saved(project):
    text = f"# Cart\n\n{FALSE}\n```python\napply_discount(1)\n```\n"
    found = found_in(project, {"clean.md": text, "windows.md": "\ufeff" + text.replace("\n", "\r\n"), "UPPER.MD": text})
    assert list(found.values()) == [[(3, "missing-name"), (6, "outdated-sample")]] * 3
