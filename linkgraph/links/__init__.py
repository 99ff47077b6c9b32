"""Where links lead: resolution, anchors and the graph."""
