"""What freshness reads from a page: its paragraphs, what they name and cite, and when each was written."""
