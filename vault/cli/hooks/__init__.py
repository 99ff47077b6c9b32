"""What `vault hook` says to the programs that call it: git before a commit, and Claude Code as it works."""
