"""Which files are other people's code. A folder's name alone decides only where no project would use it for its own."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from linkgraph.links.resolve import folders_of
from vault.freshness.own_code.attributes import Attribute, ReadFile

_INSTALLED = frozenset({"node_modules", "bower_components", "jspm_packages", "site-packages", ".yarn", ".venv"})
# A package manager fills the folder of this name that is beside one of these files.
_FILLED_FOR = {
    "vendor": ("go.mod", "Gopkg.toml", "glide.yaml", "composer.json", "Gemfile"),
    "Pods": ("Podfile",),
    "Carthage": ("Cartfile",),
    "deps": ("mix.exs",),
}
# It leaves one of these files in a folder that it has filled.
_RECEIPTS = {"vendor": ("modules.txt", "autoload.php"), "Pods": ("Manifest.lock",)}
_RECEIPTS_ANYWHERE = ("pyvenv.cfg", ".cargo-checksum.json")
_THIRD_PARTY = frozenset({"third_party", "third-party", "thirdparty", "3rdparty", "3rd_party", "3rd-party"})
# Copies of other projects are kept under these names, and so is code about vendors and external services.
_SHELVES = _THIRD_PARTY | {"vendor", "vendors", "_vendor", "vendored", "external", "externals", "extern", "deps"}
_SHELF_DEPTH = 3  # as in `vendor/github.com/owner/project`
_LICENCES = ("license", "licence", "copying", "unlicense")

_MANIFESTS = frozenset(
    "package.json deno.json pyproject.toml setup.py Cargo.toml go.mod pom.xml build.gradle build.gradle.kts build.sbt "
    "composer.json Gemfile mix.exs pubspec.yaml Package.swift".split()
)


def is_manifest(path: str) -> bool:
    """Whether this file makes its folder a package."""
    name = path.rpartition("/")[2]
    return name in _MANIFESTS or name.endswith((".csproj", ".fsproj", ".gemspec", ".cabal"))


def find_dependencies(paths: Collection[str], read: ReadFile) -> dict[str, str]:
    """The files that are dependencies, each with the evidence. What `.gitattributes` says comes first."""
    names: dict[str, set[str]] = defaultdict(set)
    for path in paths:
        folder, _, name = path.rpartition("/")
        names[folder].add(name)
    by_folder: dict[str, str | None] = {"": None}
    for folder in sorted(folders_of(paths)):  # each after its parent
        by_folder[folder] = by_folder[folder.rpartition("/")[0]] or _evidence(folder, names)

    vendored, found = Attribute("linguist-vendored", paths, read), {}
    for path in paths:
        said = vendored.of(path)
        if said:
            found[path] = "`linguist-vendored` in .gitattributes"
        elif said is None and (evidence := by_folder[path.rpartition("/")[0]]):
            found[path] = evidence
    return found


def _evidence(folder: str, names: Mapping[str, set[str]]) -> str | None:
    parent, _, name = folder.rpartition("/")
    inside, beside = names.get(folder, set()), names.get(parent, set())
    if name in _INSTALLED:
        return "a package manager's folder"
    if not parent and name.lower() in _THIRD_PARTY:
        return "named as third-party code"
    for manifest in _FILLED_FOR.get(name, ()):
        if manifest in beside:
            return f"beside {manifest}"
    for receipt in (*_RECEIPTS.get(name, ()), *_RECEIPTS_ANYWHERE):
        if receipt in inside:
            return f"holds {receipt}"
    is_on_shelf = not _SHELVES.isdisjoint(folder.lower().split("/")[-1 - _SHELF_DEPTH :])
    if is_on_shelf and any(map(_is_licence, inside)):
        return "has a licence of its own"
    return None


def _is_licence(name: str) -> bool:
    """`LICENSE-MIT` and `COPYING.txt` are, and `license.py` is not."""
    stem, _, suffix = name.lower().partition(".")
    return stem.partition("-")[0] in _LICENCES and suffix in ("", "txt", "md", "rst")
