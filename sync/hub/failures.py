"""What can go wrong with the hub's database, in words that say what to do about it."""

import errno
import sqlite3
from collections.abc import Mapping
from typing import NamedTuple

from linkgraph.errors import GroundvaultError


class Trouble(NamedTuple):
    """One kind of failure. Its words name no path or host, so anyone may be shown them."""

    state: str
    fix: str


FULL = Trouble("is full", "Free some space on its disk, then try again.")
DISK_ERROR = Trouble("met a disk error", "Check that its disk is sound, has room, and is under no quota or size limit.")
LOCKED = Trouble("is locked", "Wait for the program that is writing to it, or end that program, then try again.")
READ_ONLY = Trouble(
    "is read-only", "Let the hub's user write to it. With SQLite, that includes its folder and its -wal and -shm files."
)
FORBIDDEN = Trouble("is closed to this user", READ_ONLY.fix)
DAMAGED = Trouble(
    "is damaged",
    "Restore it from a backup. Or move it aside and sync each vault again, which starts new histories and tokens.",
)
NOT_UNICODE = Trouble("cannot store every character", "Move the hub to a database made with ENCODING 'UTF8'.")
UNAVAILABLE = Trouble("is not available", "Check --db or GROUNDVAULT_DB, and that a database server there is running.")

_SYSTEM_ERRORS: Mapping[int | None, Trouble] = {
    errno.ENOSPC: FULL,
    errno.EDQUOT: FULL,
    errno.EROFS: READ_ONLY,
    errno.EACCES: FORBIDDEN,
    errno.EPERM: FORBIDDEN,
}
_SQLITE_CODES = {
    sqlite3.SQLITE_FULL: FULL,
    sqlite3.SQLITE_IOERR: DISK_ERROR,
    sqlite3.SQLITE_BUSY: LOCKED,
    sqlite3.SQLITE_LOCKED: LOCKED,
    sqlite3.SQLITE_READONLY: READ_ONLY,
    sqlite3.SQLITE_CANTOPEN: FORBIDDEN,
    sqlite3.SQLITE_PERM: FORBIDDEN,
}
# Appendix A of PostgreSQL's manual lists these.
_POSTGRES_STATES = {
    "53100": FULL,  # disk_full
    "58030": DISK_ERROR,  # io_error
    "55P03": LOCKED,  # lock_not_available
    "25006": READ_ONLY,  # read_only_sql_transaction
    "42501": FORBIDDEN,  # insufficient_privilege
    "XX001": DAMAGED,  # data_corrupted
    "XX002": DAMAGED,  # index_corrupted
    "58P01": DAMAGED,  # undefined_file
    "42P01": DAMAGED,  # undefined_table
    "42703": DAMAGED,  # undefined_column
    "22P05": NOT_UNICODE,  # untranslatable_character
}


class DatabaseFailure(GroundvaultError):
    """Any failure of the hub's database. The write that met it, if there was one, has been rolled back."""

    def __init__(self, database: str, trouble: Trouble, detail: object) -> None:
        first_line = str(detail).strip().partition("\n")[0][:300]
        super().__init__(f"the hub's database {database} {trouble.state}: {first_line}", trouble.fix)
        self.trouble = trouble


class NoHub(GroundvaultError):
    """There is no hub where one was looked for, and none was to be made."""

    def __init__(self, database: str) -> None:
        super().__init__(f"there is no hub database at {database}", "Name yours with --db or GROUNDVAULT_DB.")


def trouble_behind(error: BaseException) -> Trouble:
    """Sort an error of SQLite, of PostgreSQL or of the system."""
    if isinstance(error, OSError):
        return _SYSTEM_ERRORS.get(error.errno, UNAVAILABLE)
    if isinstance(error, sqlite3.Error):
        # The low byte is the kind. Our statements are sound, so what else fails is the file: a bad page, a lost table.
        return _SQLITE_CODES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, DAMAGED)
    return _POSTGRES_STATES.get(getattr(error, "sqlstate", ""), UNAVAILABLE)
