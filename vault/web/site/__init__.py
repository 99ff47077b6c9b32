"""The documents of a site: its pages in their frame, its listings, and the data for the graph and search."""
