"""Runs: the user's own coding agent writes the prose, and this package supplies structure, limits and verdict."""
