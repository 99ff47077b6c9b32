"""Which pages still describe the code: citations, baselines, definitions and verdicts, from git and the page alone."""
