"""The name under which vault/runs/ imports `auto_commit`."""

from vault.publish.auto_commit import gather

__all__ = ["gather"]
