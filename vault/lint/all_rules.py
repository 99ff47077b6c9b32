"""Every lint rule: those that need only the vault, then those that need the source. The hook imports this."""

from linkgraph.rules.catalog import RULES
from vault.lint import missing_source

ALL_RULES = (*RULES, missing_source.RULE)
