"""Questions about history: which commits there are, what each changed, and where a file went."""
