"""Starting a coding agent, confining it, and understanding what it prints."""
