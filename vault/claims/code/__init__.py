"""What the code says, now and when a claim was written. Nothing here looks at a page."""
