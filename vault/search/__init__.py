"""Ranked full-text search over a snapshot's pages."""
