"""Source text in `vault serve`, the only reader that shows any."""
