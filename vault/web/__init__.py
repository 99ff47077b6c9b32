"""The reader: one site, served from the work tree, served by the hub, or exported as files."""
