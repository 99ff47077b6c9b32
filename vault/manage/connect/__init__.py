"""Telling a repository's coding agents about its wiki, in the files that they read when they start."""
