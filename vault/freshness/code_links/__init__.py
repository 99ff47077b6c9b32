"""Where in the code the names, paths and citations of a page lead."""
