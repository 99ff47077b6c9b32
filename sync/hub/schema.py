"""The hub's tables. A change here needs a migration, and a new SCHEMA_VERSION."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Index, Integer, LargeBinary, MetaData, Table, Text

SCHEMA_VERSION = "0002"

metadata = MetaData()


def _project_key() -> Column[str]:
    return Column("project", Text, ForeignKey("projects.name"), primary_key=True)


projects = Table(
    "projects",
    metadata,
    Column("name", Text, primary_key=True),
    Column("public", Boolean, nullable=False),
    Column("progress", LargeBinary),
    Column("progress_at", BigInteger),
)

tokens = Table(
    "tokens",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("project", Text, ForeignKey("projects.name"), nullable=False),
    Column("digest", Text, nullable=False, unique=True),
    Column("scope", Text, nullable=False),
    Column("label", Text, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("revoked", BigInteger),
)

# A reader's browser holds a secret of its own in place of the token, so that signing out can end it.
sign_ins = Table(
    "sign_ins",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("token", Integer, ForeignKey("tokens.id"), nullable=False),
    Column("expires", BigInteger, nullable=False),
)

revisions = Table(
    "revisions",
    metadata,
    _project_key(),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("tag", Text, nullable=False),
    Column("created", BigInteger, nullable=False),
    Column("origin", Text, nullable=False),
    Column("commit_id", Text),
    Column("commit_time", BigInteger),
    Column("grounded_at_sha", Text),
    Column("repo_full_name", Text),
    Column("pages", Integer, nullable=False),
    Column("uploaded", Integer, nullable=False),
    Column("deleted", Integer, nullable=False),
    Column("commit_subject", Text),
    Column("commit_author", Text),
    Column("judged_at_sha", Text),
    Column("link_facts", Text),  # the hash of a blob
    Index("revisions_by_tag", "project", "tag", unique=True),
)

# Kept per project, so that a hash from one project opens nothing in another.
blobs = Table(
    "blobs",
    metadata,
    _project_key(),
    Column("hash", Text, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# One row for each version of a path, present in the revisions since <= n < until.
# A revision therefore costs only what it changes, and never changes once it is written.
entries = Table(
    "entries",
    metadata,
    _project_key(),
    Column("kind", Text, primary_key=True),
    Column("path", Text, primary_key=True),
    Column("since", Integer, primary_key=True, autoincrement=False),
    Column("until", Integer),
    Column("hash", Text, nullable=False),
    Index("entries_by_since", "project", "since"),
    Index("entries_by_until", "project", "until"),
)

batches = Table(
    "batches",
    metadata,
    _project_key(),
    Column("id", Text, primary_key=True),
    Column("received", Integer, nullable=False),
    Column("weight", BigInteger, nullable=False),
    Column("touched", BigInteger, nullable=False),
)

# What an unfinished batch will change. No hash means a deletion.
staged = Table(
    "staged",
    metadata,
    _project_key(),
    Column("batch", Text, primary_key=True),
    Column("part", Integer, primary_key=True, autoincrement=False),
    Column("kind", Text, primary_key=True),
    Column("path", Text, primary_key=True),
    Column("hash", Text),
)
