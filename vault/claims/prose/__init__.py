"""Reading Markdown for what it claims. Nothing here looks at the code."""
