"""Where workflows are found. The vault's own come last, so that a clone can replace none."""

from pathlib import Path
from typing import Literal, NamedTuple

from platformdirs import user_config_path

from linkgraph.errors import GroundvaultError
from linkgraph.wording import listed
from vault.runs.workflows.definition import MAX_WORKFLOW_BYTES, Definition, parse_workflow
from vault.workspace.location import OWN_FOLDER, Location

VERIFY = "verify"
Origin = Literal["user", "built-in", "vault"]


class WorkflowFile(NamedTuple):
    name: str
    origin: Origin
    file: Path

    def read(self) -> Definition:
        """Raises `GroundvaultError`."""
        with self.file.open("rb") as stream:
            return parse_workflow(self.name, stream.read(MAX_WORKFLOW_BYTES + 1), str(self.file))


def workflow_files(location: Location) -> list[WorkflowFile]:
    """In the order in which a name is looked up. A symlink in the vault could lead anywhere, and is not read."""
    folders: dict[Origin, Path] = {
        "user": user_config_path("groundvault") / "workflows",
        "built-in": Path(__file__).with_name("built_in"),
        "vault": location.root.resolve() / OWN_FOLDER / "workflows",
    }
    return [
        WorkflowFile(file.stem.lower(), origin, file)
        for origin, folder in folders.items()
        for file in sorted(folder.glob("*.[mM][dD]"))
        if file.is_file() and (origin != "vault" or file.resolve() == file)
    ]


def find_workflow(location: Location, name: str) -> Definition:
    files = workflow_files(location)
    for found in files:
        if found.name == name.lower().removesuffix(".md"):
            return found.read()
    known = listed(list(dict.fromkeys(found.name for found in files)))
    raise GroundvaultError(
        f"there is no workflow `{name}`", f"use one of {known}, or write it in {OWN_FOLDER}/workflows/"
    )
