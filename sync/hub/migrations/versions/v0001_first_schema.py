"""Projects, tokens, revisions and unfinished batches."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "projects",
        Column("name", Text, primary_key=True),
        Column("public", Boolean, nullable=False),
        Column("progress", LargeBinary),
        Column("progress_at", BigInteger),
    )
    op.create_table(
        "tokens",
        Column("id", Integer, primary_key=True),
        Column("project", Text, ForeignKey("projects.name"), nullable=False),
        Column("digest", Text, nullable=False, unique=True),
        Column("scope", Text, nullable=False),
        Column("label", Text, nullable=False),
        Column("created", BigInteger, nullable=False),
        Column("revoked", BigInteger),
    )
    op.create_table(
        "revisions",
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
    )
    op.create_index("revisions_by_tag", "revisions", ["project", "tag"], unique=True)
    op.create_table(
        "blobs",
        _project_key(),
        Column("hash", Text, primary_key=True),
        Column("content", LargeBinary, nullable=False),
    )
    op.create_table(
        "entries",
        _project_key(),
        Column("kind", Text, primary_key=True),
        Column("path", Text, primary_key=True),
        Column("since", Integer, primary_key=True, autoincrement=False),
        Column("until", Integer),
        Column("hash", Text, nullable=False),
    )
    op.create_table(
        "batches",
        _project_key(),
        Column("id", Text, primary_key=True),
        Column("received", Integer, nullable=False),
        Column("weight", BigInteger, nullable=False),
        Column("touched", BigInteger, nullable=False),
    )
    op.create_table(
        "staged",
        _project_key(),
        Column("batch", Text, primary_key=True),
        Column("part", Integer, primary_key=True, autoincrement=False),
        Column("kind", Text, primary_key=True),
        Column("path", Text, primary_key=True),
        Column("hash", Text),
    )


def _project_key() -> Column[str]:
    return Column("project", Text, ForeignKey("projects.name"), primary_key=True)
