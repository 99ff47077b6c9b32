"""Stamps: the record that a page was checked against the code, by whom, and what the code was then."""
