"""The programs that can act as the agent. Each is one module behind `interface.Agent`."""
