"""Bringing each paragraph in doubt before whoever can settle it: an agent that edits, a committer, a reader."""
