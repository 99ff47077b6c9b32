"""Named workflows: Markdown files that pick pages, and say what an agent is to do with each."""
