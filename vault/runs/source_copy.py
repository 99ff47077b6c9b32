"""The copy of a source commit that an agent reads."""

import fnmatch
import os
import posixpath
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from linkgraph.errors import GroundvaultError
from linkgraph.hazards import find_secrets
from vault.freshness.own_code.attributes import ReadFile
from vault.freshness.own_code.dependencies import find_dependencies
from vault.freshness.own_code.left_out import DEPENDENCIES, EXCLUDED, Reason
from vault.freshness.own_code.selection import Exclusions
from vault.git.repository import SUBMODULE_MODE, SYMLINK_MODE, Entry
from vault.source.source import Source
from vault.source.tree import SourceTree

MAX_FILES = 50_000
MAX_BYTES = 500_000_000
MAX_FILE_BYTES = 5_000_000  # a larger file is data, and is left out

# Names of files or folders, at any depth and in any letter case. No setting brings these back.
_SECRETS = """.env .env.* *.env .envrc .dev.vars *.pem *.key *.p12 *.pfx *.jks *.keystore *.kdbx *.gpg id_rsa* id_dsa*
id_ecdsa* id_ed25519* .ssh .aws .gnupg .kube .npmrc .pypirc .netrc .pgpass .htpasswd .git-credentials *.tfvars
*.tfstate* credentials.json credentials.y*ml credentials.toml secret.json secret.y*ml secrets.json secrets.y*ml
secrets.toml service-account*.json"""
_AGENT_SETTINGS = """.git .claude .claude.json .codex .agents .cursor .gemini .windsurf .mcp.json .cursorrules CLAUDE.md
CLAUDE.local.md AGENTS.md AGENTS.override.md GEMINI.md copilot-instructions.md .husky .githooks"""
# One expression for all of them: a large source has too many files to try each pattern in turn.
_UNSAFE_NAME = re.compile("|".join(map(fnmatch.translate, f".. {_SECRETS} {_AGENT_SETTINGS}".split())), re.IGNORECASE)
_SAMPLES = (".env.example", ".env.sample", ".env.template")


def readable_in(source: Source, excluded: Sequence[str]) -> dict[str, Entry]:
    """The files of a source commit that an agent may read, those of its submodules too. Raises past the limits."""
    tree = source.tree
    withheld = withheld_files(tree.entries, tree.read, excluded)
    paths = [path for path in source.matches(".") if path not in withheld]
    _refuse_past_limit(dict.fromkeys(paths, 1), MAX_FILES, "files")
    sizes = {path: size for path, size in file_sizes(tree, paths).items() if size <= MAX_FILE_BYTES}
    _refuse_past_limit(sizes, MAX_BYTES, "bytes")
    return {path: tree.entries[path] for path in sizes}


def file_sizes(tree: SourceTree, paths: Iterable[str]) -> dict[str, int]:
    """In bytes, with one question to each repository."""
    by_repository: dict[SourceTree, list[str]] = defaultdict(list)
    for path in paths:
        holder, _ = tree.holding(path)
        by_repository[holder].append(path)
    found: dict[str, int] = {}
    for holder, held in by_repository.items():
        sizes = holder.objects.sizes(tree.entries[path].id for path in held)
        found |= {path: sizes[tree.entries[path].id] for path in held}
    return found


def withheld_files(entries: Mapping[str, Entry], read: ReadFile, excluded: Sequence[str]) -> dict[str, Reason]:
    """The files that no agent gets, whatever they hold, each with the reason."""
    exclusions, dependencies, withheld = Exclusions(excluded), find_dependencies(entries, read), {}
    for path, entry in entries.items():
        if exclusions.excludes(path):
            withheld[path] = Reason(EXCLUDED)
        elif path in dependencies and not exclusions.brings_back(path):
            withheld[path] = Reason(DEPENDENCIES, dependencies[path])
        elif is_unsafe(path):
            withheld[path] = Reason("possible secrets, and the settings of agents")
        elif entry.mode == SUBMODULE_MODE:
            withheld[path] = Reason("submodules that are not checked out")
    return withheld


def is_unsafe(path: str) -> bool:
    """Whether the file may hold a secret, or would give the agent instructions or settings."""
    if f"/{path.lower()}".endswith("/.docker/config.json"):
        return True
    return any(map(_is_unsafe_name, path.split("/")))


@lru_cache(10_000)
def _is_unsafe_name(name: str) -> bool:
    return _UNSAFE_NAME.match(name) is not None and name.lower() not in _SAMPLES


def _refuse_past_limit(weights: Mapping[str, int], limit: int, unit: str) -> None:
    total = sum(weights.values())
    if total <= limit:
        return
    folders: Counter[str] = Counter()
    for path, weight in weights.items():
        folders["/".join(path.split("/")[:-1][:2]) + "/"] += weight
    largest = ", ".join(f"{folder} ({weight:,})" for folder, weight in folders.most_common(5))
    raise GroundvaultError(
        f"the source has {total:,} {unit}, over the limit of {limit:,}; the largest folders are {largest}",
        "list those that the wiki need not describe under `source-exclude` in .vault.toml",
    )


class IncompleteCopy(GroundvaultError):
    """A file of the copy could not be written. An agent would take what it finds there for the truth."""


class _Signature(NamedTuple):
    """What changes when a file is written. On Windows `st_ctime` is the time of creation, so it is not enough."""

    changed: int
    modified: int
    size: int


class SourceCopy:
    """Writes the files of a commit into a folder, read-only, and keeps them as they were. Raises `IncompleteCopy`.

    `files` ends up without those that hold a private key, and without links that lead out of the folder.
    """

    def __init__(self, folder: Path, tree: SourceTree, files: Mapping[str, Entry]) -> None:
        self.folder = folder
        self.files = dict(files)
        self._read = tree.read
        self._written: dict[str, _Signature] = {}
        self._write(list(files))

    def mend(self) -> list[str]:
        """Undo whatever was done to the copy, and say to which paths."""
        found = dict(_signatures(self.folder))
        paths = found.keys() | self._written.keys()
        changed = sorted(path for path in paths if found.get(path) != self._written.get(path))
        for path in changed:
            if path in found:
                with _writing(path):
                    _remove_file(self.folder / path)
        if changed:
            self._write([path for path in changed if path in self.files])
        return changed

    def _write(self, paths: list[str]) -> None:
        links = [path for path in paths if self.files[path].mode == SYMLINK_MODE]
        for parent in sorted({"", *map(posixpath.dirname, paths)}):
            with _writing(parent or "."):
                (self.folder / parent).mkdir(parents=True, exist_ok=True)
        for path in sorted(set(paths).difference(links)):
            self._write_file(path)
        self._write_links(links)  # last, so that nothing is written through one
        self._written = dict(_signatures(self.folder))

    def _write_file(self, path: str) -> None:
        content = self._read(path)
        if b"PRIVATE KEY" in content and any(find_secrets(content.decode(errors="replace"))):
            del self.files[path]
            return
        with _writing(path), open(os.path.join(self.folder, path), "xb", opener=_create_read_only) as file:
            file.write(content)

    def _write_links(self, links: list[str]) -> None:
        if sys.platform != "win32":  # where a link takes a privilege, and git does without too
            for path in links:
                with _writing(path):
                    (self.folder / path).symlink_to(os.fsdecode(self._read(path)))
        for path in [path for path in links if not self._is_link_inside(self.folder / path)]:
            (self.folder / path).unlink(missing_ok=True)
            del self.files[path]

    def _is_link_inside(self, link: Path) -> bool:
        return link.is_symlink() and Path(os.path.realpath(link)).is_relative_to(self.folder.resolve())


@contextmanager
def _writing(path: str) -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise IncompleteCopy(f"{path} could not be written into the copy of the source: {cause}") from error


def _create_read_only(path: str, flags: int) -> int:
    return os.open(path, flags, 0o444)


def _remove_file(file: Path) -> None:
    with suppress(FileNotFoundError):
        if sys.platform == "win32" and not file.is_symlink():
            file.chmod(0o600)  # or it cannot be deleted there
        file.unlink()


def _signatures(folder: Path) -> Iterator[tuple[str, _Signature]]:
    """Each file and link under the folder, by its path from there."""
    prefixes = [""]
    while prefixes:
        prefix = prefixes.pop()
        with suppress(FileNotFoundError, NotADirectoryError), os.scandir(folder / prefix) as entries:
            for entry in entries:
                if entry.is_dir(follow_symlinks=False):
                    prefixes.append(f"{prefix}{entry.name}/")
                    continue
                with suppress(FileNotFoundError):  # another step's agent may be at work
                    status = os.lstat(entry.path)
                    yield prefix + entry.name, _Signature(status.st_ctime_ns, status.st_mtime_ns, status.st_size)
