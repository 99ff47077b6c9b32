"""Runs: the user's own coding agent writes the prose, and this room supplies structure, limits and checks."""
