"""One-way publishing of pages: the protocol, the planner, the client and the hub."""
