"""The pre-commit shim and its installer. Internal: the public API is `vault`."""

__all__: list[str] = []
