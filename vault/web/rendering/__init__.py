"""From the Markdown of one page to sanitised HTML."""
