"""A wiki of a codebase that stays true. Only the names in `__all__` are public."""

from typing import TYPE_CHECKING

from vault.version import __version__

if TYPE_CHECKING:
    from vault.api import Finding, GroundvaultError, Link, Synced, Vault, Verdict

__all__ = ["Finding", "GroundvaultError", "Link", "Synced", "Vault", "Verdict", "__version__"]


def __getattr__(name: str) -> object:
    # On first use, since every command imports this package.
    if name not in __all__:
        raise AttributeError(f"module 'vault' has no attribute {name!r}")
    from vault import api

    return getattr(api, name)
