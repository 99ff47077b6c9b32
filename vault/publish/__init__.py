"""From a vault to a finished sync."""
