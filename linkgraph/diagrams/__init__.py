"""Finding the common slips in Mermaid diagrams, without running Mermaid."""
