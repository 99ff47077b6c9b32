"""The name under which vault/runs/ imports `content_checks`."""

from vault.publish.content_checks import page_hold

__all__ = ["page_hold"]
