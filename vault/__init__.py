"""A wiki of a codebase that stays true."""
