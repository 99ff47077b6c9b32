"""Running the lint rules on a vault, and making their fixes."""
