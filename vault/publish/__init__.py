"""What may leave this computer, and the way from a vault to a finished sync."""
