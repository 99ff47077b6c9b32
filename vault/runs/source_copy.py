"""The copy of a source commit that an agent reads."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from linkgraph.errors import GroundvaultError
from linkgraph.hazards import find_secrets
from vault.git.file_lists import tree_entries
from vault.git.object_reader import ObjectReader
from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE, Entry, Repository
from vault.workspace.path_patterns import gitignore_matcher

MAX_FILES = 50_000
MAX_BYTES = 500_000_000
MAX_FILE_BYTES = 5_000_000  # a larger file is data, and is left out

_SECRETS = """.env .env.* *.env .envrc .dev.vars !.env.example !.env.sample !.env.template *.pem *.key *.p12 *.pfx *.jks
*.keystore *.kdbx *.gpg id_rsa* id_dsa* id_ecdsa* id_ed25519* .ssh/ .aws/ .gnupg/ .kube/ .docker/config.json .npmrc
.pypirc .netrc .pgpass .htpasswd .git-credentials *.tfvars *.tfstate* credentials.json credentials.y*ml credentials.toml
secret.json secret.y*ml secrets.json secrets.y*ml secrets.toml service-account*.json"""
_DEPENDENCIES = "node_modules/ bower_components/ vendor/ third_party/ .venv/ venv/ site-packages/ .yarn/ Pods/"
_AGENT_SETTINGS = """.git .claude .claude.json .codex .agents .cursor .gemini .windsurf .mcp.json .cursorrules CLAUDE.md
CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md .github/copilot-instructions.md .husky/ .githooks/"""


def readable_files(repository: Repository, commit: str, vault: str, excluded: Iterable[str]) -> dict[str, Entry]:
    """`vault` is the wiki's folder, if it is in this repository. Raises past the limits."""
    unsafe = gitignore_matcher(f"{_SECRETS} {_AGENT_SETTINGS}".split())
    unwanted = gitignore_matcher([*_DEPENDENCIES.split(), *excluded])  # so that `!vendor/` brings that back
    files = {
        path: entry
        for path, entry in tree_entries(repository, commit).items()
        if entry.mode != SUBMODULE_MODE and not (vault and path.startswith(vault))
        if ".." not in path.split("/") and not unsafe(path) and not unwanted(path)
    }
    _check(dict.fromkeys(files, 1), MAX_FILES, "files")
    sizes = ObjectReader(repository).sizes(entry.id for entry in files.values())
    files = {path: entry for path, entry in files.items() if sizes[entry.id] <= MAX_FILE_BYTES}
    _check({path: sizes[entry.id] for path, entry in files.items()}, MAX_BYTES, "bytes")
    return files


def _check(weights: Mapping[str, int], limit: int, unit: str) -> None:
    if (total := sum(weights.values())) <= limit:
        return
    folders: Counter[str] = Counter()
    for path, weight in weights.items():
        folders["/".join(path.split("/")[:-1][:2]) + "/"] += weight
    largest = ", ".join(f"{folder} ({weight:,})" for folder, weight in folders.most_common(5))
    raise GroundvaultError(
        f"the source has {total:,} {unit}, over the limit of {limit:,}; the largest folders are {largest}",
        "list those that the wiki need not describe under `source-exclude` in .vault.toml",
    )


class SourceCopy:
    def __init__(self, folder: Path, repository: Repository, files: Mapping[str, Entry]) -> None:
        self.folder = folder
        self.files = dict(files)
        self._blobs = ObjectReader(repository)
        self._written: dict[str, tuple[int, ...]] = {}
        folder.mkdir(parents=True)
        self._write(list(files))

    def mend(self) -> list[str]:
        """Undo whatever was done to the copy, and say to which paths."""
        found = self._look()
        changed = sorted(
            path for path in found.keys() | self._written.keys() if found.get(path) != self._written.get(path)
        )
        for path in changed:
            with suppress(OSError):
                (self.folder / path).unlink()
        if changed:
            self._write([path for path in changed if path in self.files])
        return changed

    def _write(self, paths: list[str]) -> None:
        links = [path for path in paths if self.files[path].mode == SYMLINK_MODE]
        for path in [*sorted(set(paths).difference(links)), *links]:  # last, so that nothing is written through one
            data, file = self._blobs.read(self.files[path].id), self.folder / path
            if b"PRIVATE KEY" in data and any(find_secrets(data.decode(errors="replace"))):
                del self.files[path]
                continue
            with suppress(OSError, ValueError):  # a name that this file system cannot hold
                if self._is_inside(file.parent):
                    file.parent.mkdir(parents=True, exist_ok=True)
                    self._create(file, data, path in links)
        for path in [path for path in links if not self._is_inside(self.folder / path)]:
            (self.folder / path).unlink(missing_ok=True)
            self.files.pop(path, None)
        self._written = self._look()

    @staticmethod
    def _create(file: Path, data: bytes, is_link: bool) -> None:
        if is_link:
            file.symlink_to(os.fsdecode(data))
            return
        with file.open("xb") as stream:
            stream.write(data)
        file.chmod(0o444)

    def _is_inside(self, file: Path) -> bool:
        return Path(os.path.realpath(file)).is_relative_to(self.folder.resolve())

    def _look(self) -> dict[str, tuple[int, ...]]:
        found: dict[str, tuple[int, ...]] = {}
        for parent, folders, names in os.walk(self.folder):
            for name in [*names, *(name for name in folders if os.path.islink(f"{parent}/{name}"))]:
                with suppress(FileNotFoundError):
                    status = os.lstat(f"{parent}/{name}")
                    found[Path(parent, name).relative_to(self.folder).as_posix()] = status.st_ctime_ns, status.st_size
        return found
