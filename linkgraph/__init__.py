"""Text to pages, link resolution, the graph and the lint rules. Internal: the public API is `vault`."""

__all__: list[str] = []
