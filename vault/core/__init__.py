"""Finding and configuring a vault, snapshots and the cache: the one place that talks to git."""
