"""How results look in a terminal, in JSON and in CI."""
