"""Changing a page's links, and no other byte of it."""
