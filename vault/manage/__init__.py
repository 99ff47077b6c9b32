"""Setting up and tending a vault: init, the hook, moves, the index and Obsidian."""
