"""What a site shows of a vault, and the address of each thing in it."""
