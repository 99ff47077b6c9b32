"""Files on this computer: atomic writes, locks, caches and worker processes."""
