"""The pages of a run as commits on no branch, and their way into the vault."""
