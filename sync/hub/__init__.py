"""The project's own server: a store of revisions, and the API in front of it."""
