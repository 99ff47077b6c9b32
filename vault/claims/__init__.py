"""What a page states about the code."""
