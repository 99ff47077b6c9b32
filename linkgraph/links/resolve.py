"""Which file a link means, by Obsidian's rules."""

import posixpath
import unicodedata
from collections.abc import Iterable


def fold(name: str) -> str:
    """The form in which Obsidian compares names."""
    if not name.isascii():
        name = unicodedata.normalize("NFC", name).replace("\u00a0", " ").replace("\u202f", " ")
    return name.lower()


def name_key(path_or_target: str) -> str:
    """What a link's target and the path of any file that it could mean have in common."""
    name = fold(path_or_target.rpartition("/")[2])
    while name.endswith(".md"):
        name = name[:-3]
    return name


def is_relative(target: str) -> bool:
    return target.startswith(("./", "../"))


def joined(source: str, target: str) -> str:
    """`target` taken from the folder of `source`. The result starts with `..` if it leaves the vault."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(source), target))


def folders_of(files: Iterable[str]) -> set[str]:
    """Every folder that holds one of `files`, at any depth."""
    folders: set[str] = set()
    while files := {path.rpartition("/")[0] for path in files} - folders - {""}:
        folders.update(files)
    return folders


class Resolver:
    """Finds the file that a link's target means, among a fixed set of paths."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_name: dict[str, list[str]] = {}
        paths = list(paths)
        names = fold("/".join([path.rpartition("/")[2] for path in paths])).split("/")  # at once, for speed
        for name, path in zip(names, paths, strict=False):
            self._by_name.setdefault(name, []).append(path)
        self._settled: dict[str, str | None] = {}  # targets that mean the same from every page

    def resolve(self, source: str, target: str) -> str | None:
        if target in self._settled:
            return self._settled[target]
        best = self.best(source, target)
        return best[0] if best else None

    def best(self, source: str, target: str) -> list[str]:
        """The files that fit `target` best. With more than one, Obsidian's choice depends on its load order."""
        if not target:
            return [source]
        wanted = fold(target)
        name = wanted.rpartition("/")[2]
        if "." not in name or name not in self._by_name:
            wanted, name = wanted + ".md", name + ".md"
        named = self._by_name.get(name, [])
        if is_relative(wanted):
            wanted = "/" + joined(fold(source), wanted)
        elif len(named) < 2:
            fits = named if wanted == name else _fitting(named, wanted, "", target)
            self._settled[target] = fits[0] if fits else None
            return fits
        return _fitting(named, wanted, fold(source[: source.rfind("/") + 1]), target)

    def shortest_name(self, source: str, path: str) -> str:
        """The shortest target by which a link in `source` reaches `path` and nothing else."""
        parts = path.removesuffix(".md").split("/")
        names = ("/".join(parts[start:]) for start in reversed(range(len(parts))))
        return next((name for name in names if self.best(source, name) == [path]), path)

    def namesakes(self) -> set[str]:
        """The files that share their name with another."""
        return {path for paths in self._by_name.values() if len(paths) > 1 for path in paths}


def _fitting(named: list[str], wanted: str, folder: str, written: str) -> list[str]:
    folded = {path: fold(path) for path in named}
    fits = [path for path in named if folded[path] == wanted.removeprefix("/")]
    if not fits and not wanted.startswith("/"):
        fits = [path for path in named if folded[path].endswith("/" + wanted)]
        fits = [path for path in fits if folded[path].startswith(folder)] or fits
        shortest = min(map(len, fits), default=0)
        fits = [path for path in fits if len(path) == shortest]
    return sorted(fits, key=lambda path: (written not in path, path))
