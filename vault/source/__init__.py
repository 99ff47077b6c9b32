"""The code that a vault describes: its files, its definitions and what changed in them."""
