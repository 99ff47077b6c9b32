"""The hub in the user's data directory, which takes a sync when no remote is configured."""

import os
import re
from collections.abc import Mapping
from contextlib import closing
from functools import cache
from pathlib import Path

from sync.client import Transport
from sync.protocol import Reply, digest
from vault.workspace.location import Location


def embedded_database() -> Path:
    from platformdirs import user_data_path

    return user_data_path("groundvault") / "hub.db"


def embedded_project(location: Location) -> str:
    """The name of this vault's project there. The digest keeps apart two vaults whose folders have one name."""
    name = re.sub(r"[^A-Za-z0-9]+", "-", location.require_repository().root.name).strip("-")[:60] or "vault"
    return f"{name}-{digest(os.fsencode(location.root))[:8]}"


def embedded_transport(location: Location) -> Transport:
    """The way to this vault's project. Neither it nor the hub is made before the first write."""
    from sync.hub.api import InProcessHub

    return InProcessHub(str(embedded_database()), embedded_project(location))


class EmbeddedOnceMade:
    """The way to this vault's project for a run's progress. Until someone makes the hub, a frame costs nothing."""

    def __init__(self, location: Location) -> None:
        self._transport = cache(lambda: embedded_transport(location))

    def send(self, method: str, route: str, headers: Mapping[str, str], body: bytes | None = None) -> Reply:
        if not embedded_database().exists():
            return Reply(404, {}, b"")
        return self._transport().send(method, route, headers, body)


def check_embedded() -> str:
    """Say how the embedded hub is, for `vault doctor`. Raises `GroundvaultError` if it could not take a sync."""
    from sync.hub.database import check_database
    from sync.hub.failures import NoHub
    from sync.hub.store import Store

    try:
        with closing(Store(str(embedded_database()), create=False)) as store:
            check_database(store.engine, every_page=True)
    except NoHub:
        return f"none, so the first sync will make a hub in {embedded_database()}"
    return f"none, so a sync goes to the hub embedded in {embedded_database()}"
