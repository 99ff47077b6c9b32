"""One file for each kind of claim. Its docstring is its page in the manual."""
