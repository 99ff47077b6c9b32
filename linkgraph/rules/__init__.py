"""The lint rules, one to a file. `catalog` lists them."""
