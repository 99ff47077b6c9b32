"""Runs: having an agent write pages, step by step, into a draft that is then delivered to the vault.

`lifecycle`, `control` and `watch` are the ways in. They act on what `decisions` decides from the journal's values.
"""
