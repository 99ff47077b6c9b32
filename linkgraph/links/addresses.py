"""Which file the address in a Markdown link or an HTML tag means on GitHub, or on a site built from the vault."""

import posixpath
from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple
from urllib.parse import unquote

from linkgraph.links.resolve import name_key

FOLDER_PAGES = ("README.md", "readme.md", "Readme.md", "index.md")  # the first of these stands for its folder

# An address starts from the linking page's folder, or with a slash from the top of the repository or of the vault.
# A site generator may make a folder of each page, and addresses in HTML then start from there.
Base = Literal["folder", "repository", "vault", "page"]


class Reading(NamedTuple):
    """How an address reaches the file at `path`: from where it starts, and which end of the path it leaves out."""

    path: str
    base: Base
    left_out: str


class Addresses:
    """Follows addresses among a fixed set of paths. `prefix` is the vault's folder in its repository."""

    def __init__(self, paths: Collection[str], prefix: str) -> None:
        self._paths = paths
        self._prefix = prefix

    def read(self, source: str, target: str, in_html: bool) -> Reading | None:
        """How `target` reaches a file from the page at `source`, if it does."""
        for base, named in self.named(source, target, in_html):
            for stem, left_out in _completions(named):
                if (path := (stem + left_out).removeprefix("./")) in self._paths:
                    return Reading(path, base, left_out)
        return None

    def named(self, source: str, target: str, in_html: bool = False) -> Iterator[tuple[Base, str]]:
        """The paths that `target` may spell, likeliest first. One that is outside the vault starts with `..`."""
        written = unquote(target.partition("?")[0])
        bases: list[Base] = ["repository", "vault"] if written.startswith("/") else ["folder"]
        if in_html and not written.startswith("/"):
            bases.append("page")
        for base in bases if written else ():
            whole = posixpath.normpath(posixpath.join(self._start(source, base), written.lstrip("/")))
            yield base, self._from_vault(whole)

    def spell(self, source: str, path: str, old_target: str, old: Reading) -> str:
        """An address for `path` in the page at `source`, in the style of one that was read as `old`."""
        written, mark, query = old_target.partition("?")
        in_html = old.base == "page"
        for left_out in (old.left_out, ""):
            named = ("./" + path).removesuffix(left_out)
            way = posixpath.relpath(f"/{self._prefix}{named}", "/" + self._start(source, old.base))
            if written.startswith("/"):
                way = "/" + way.removeprefix(".")
            elif (written.startswith("./") and not way.startswith(".")) or ":" in way:
                way = "./" + way
            if left_out and ("./" + path).endswith(left_out):
                way = way.rstrip("/") + next((end for end in ("/", ".html") if written.endswith(end)), "")
            reading = self.read(source, way or "/", in_html)
            if reading and reading.path == path:
                break
        return (way or "/") + mark + query

    def _start(self, source: str, base: Base) -> str:
        """The folder of the repository from which an address starts."""
        if base == "repository":
            return ""
        if base == "vault":
            return self._prefix
        if base == "page" and not is_folder_page(source):
            return self._prefix + source.removesuffix(".md")
        return self._prefix + posixpath.dirname(source)

    def _from_vault(self, in_repository: str) -> str:
        if f"{in_repository}/".startswith(self._prefix):
            return in_repository[len(self._prefix) :] or "."
        return posixpath.normpath("../" * self._prefix.count("/") + in_repository)


def _completions(named: str) -> Iterator[tuple[str, str]]:
    """The files that a path may mean, each as a start and the end that the address leaves out."""
    yield named, ""
    for name in FOLDER_PAGES:
        yield named, f"/{name}"
    yield named.removesuffix(".html"), ".md"


def is_folder_page(path: str) -> bool:
    return path.rpartition("/")[2] in FOLDER_PAGES


def address_key(target: str) -> str:
    """What an address has in common with the `address_keys` of any file that it could mean."""
    name = unquote(target.partition("?")[0]).rstrip("/").rpartition("/")[2]
    return "." if target and name in ("", ".", "..") else name_key(name.removesuffix(".html"))


def address_keys(path: str, prefix: str) -> list[str]:
    keys = [address_key(path)]
    if is_folder_page(path):
        keys += [".", address_key(posixpath.dirname(prefix + path) or ".")]
    return keys
