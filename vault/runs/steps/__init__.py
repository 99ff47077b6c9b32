"""The steps of a run: what each asks of an agent, and whether its answer may enter the draft."""
