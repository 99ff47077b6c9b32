"""The kinds of run. Each is one module behind `interface.RunKind`, and one line in `catalog`."""
