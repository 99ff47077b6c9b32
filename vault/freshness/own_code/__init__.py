"""Which files of a repository are the project's own code, and why each of the others is not."""
