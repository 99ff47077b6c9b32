"""The kinds of claim. Lint needs their names to read the settings, so they are imported only when they are used."""

from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from vault.claims.kind import Kind

# Where two kinds find fault with the same words, the earlier one is reported.
KIND_NAMES = (
    "missing-path",
    "wrong-line",
    "impossible-citation",
    "missing-name",
    "missing-member",
    "missing-variable",
    "missing-flag",
    "missing-target",
    "wrong-value",
    "changed-limit",
    "wrong-count",
    "wrong-parameters",
    "wrong-members",
    "outdated-sample",
)


@cache
def kind_named(name: str) -> "Kind":
    kind: Kind = import_module(f"vault.claims.kinds.{name.replace('-', '_')}").KIND
    return kind


def all_kinds() -> list["Kind"]:
    return [kind_named(name) for name in KIND_NAMES]
