"""What the reader says of each revision, the indexes that find its pages, and readers' sign-ins."""

from alembic import op
from sqlalchemy import BigInteger, Column, ForeignKey, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for name in ("commit_subject", "commit_author", "judged_at_sha", "link_facts"):
        op.add_column("revisions", Column(name, Text))
    op.create_index("entries_by_since", "entries", ["project", "since"])
    op.create_index("entries_by_until", "entries", ["project", "until"])
    op.create_table(
        "sign_ins",
        Column("digest", Text, primary_key=True),
        Column("token", Integer, ForeignKey("tokens.id"), nullable=False),
        Column("expires", BigInteger, nullable=False),
    )
