"""Reading a page's text: its frontmatter, blocks and links."""
