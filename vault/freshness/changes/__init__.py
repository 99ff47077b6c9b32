"""What changed in the code under a page since it was last true, and how much each change weighs."""
