"""Named questions to git. No other room forms a git command."""
