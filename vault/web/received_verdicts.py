"""Verdicts from a hub's store. Any holder of a write token can have made one up, so its shape is checked."""

from typing import Any

import msgspec
from msgspec import Struct

from vault.freshness.stamps.stamp import Checker, Role
from vault.freshness.verdict import Cited, Evidence, Status, Verdict
from vault.git.forge import Forge, forge_from_fields
from vault.git.past.history import Commit


class _SentCommit(Struct):
    id: str
    date: str
    subject: str


class _SentCitation(Struct):
    citation: str
    path: str
    status: Status
    commit: str | None = None
    inferred: bool = False


class _SentEvidence(Struct):
    status: Status
    reason: str
    citation: str = ""
    file: str = ""
    line: int | None = None
    commits: list[_SentCommit] = []
    definition: str | None = None
    section: str | None = None
    paragraph: tuple[int, int] | None = None
    restated: bool = False
    rule: str | None = None
    column: int | None = None
    subject: str | None = None


class _SentChecker(Struct):
    role: Role
    name: str = ""
    date: str = ""


class _SentVerdict(Struct):
    status: Status
    citations: list[_SentCitation] = []
    evidence: list[_SentEvidence] = []
    checked_by: _SentChecker | None = None
    forge: dict[str, str] | None = None
    prefix: str = ""


def received_verdict(path: str, stored: dict[str, Any]) -> Verdict:
    """As much of a verdict as the reader shows. One of another shape counts as `unknown`."""
    sent = _checked(stored)
    citations = (Cited(**msgspec.structs.asdict(cited)) for cited in sent.citations)
    checker = Checker(**msgspec.structs.asdict(sent.checked_by)) if sent.checked_by else None
    return Verdict(path, sent.status, tuple(citations), tuple(map(_evidence, sent.evidence)), checker)


def received_forge(stored: dict[str, Any]) -> tuple[Forge | None, str]:
    """The site that hosts the code, and the vault's folder in the code. Every verdict carries both."""
    sent = _checked(stored)
    forge = forge_from_fields(sent.forge) if sent.forge else None
    return forge, sent.prefix


def _checked(stored: dict[str, Any]) -> _SentVerdict:
    try:
        return msgspec.convert(stored, _SentVerdict)
    except msgspec.ValidationError:
        return _SentVerdict("unknown")


def _evidence(sent: _SentEvidence) -> Evidence:
    commits = tuple(Commit(commit.id, commit.date, commit.subject) for commit in sent.commits)
    return Evidence(**msgspec.structs.asdict(sent))._replace(commits=commits)
