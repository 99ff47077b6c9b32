"""The pre-commit hook's script, and its place among other hooks. Internal: the public API is `vault`."""

__all__: list[str] = []
