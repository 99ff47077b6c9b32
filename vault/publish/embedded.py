"""The hub in the user's data directory, which takes a sync when no remote is configured."""

import os
import re
from pathlib import Path

from sync.client import Transport
from sync.protocol import digest
from vault.workspace.location import Location


def embedded_database() -> Path:
    from platformdirs import user_data_path

    return user_data_path("groundvault") / "hub.db"


def embedded_project(location: Location) -> str:
    name = re.sub(r"[^A-Za-z0-9]+", "-", location.require_repository().root.name).strip("-")[:60] or "vault"
    return f"{name}-{digest(os.fsencode(location.root))[:8]}"


def embedded_transport(location: Location) -> Transport:
    from sync.hub.access import ensure_project
    from sync.hub.api import ProjectApi
    from sync.hub.store import Store

    store = Store(str(embedded_database()))
    ensure_project(store, embedded_project(location))
    return ProjectApi(store, embedded_project(location))
