"""`.vault.toml`, and what Obsidian's own settings add to it. Both come with a clone, so both are untrusted."""

from collections.abc import Callable, Collection, Mapping
from pathlib import Path
from typing import Any, NamedTuple, cast

from linkgraph.errors import GroundvaultError
from linkgraph.rules.rule import Level, Preset
from linkgraph.server_limits import MAX_PAGES
from linkgraph.wording import listed
from vault.git.file_lists import not_checked_out
from vault.workspace.location import CONFIG_FILE, LEGACY_STATE_FILE, MAX_SETTINGS_BYTES, OBSIDIAN_SETTINGS, Location
from vault.workspace.path_patterns import gitignore_matcher, obsidian_matcher
from vault.workspace.snapshot import Snapshot, entries_snapshot

FORMAT_VERSION = 1
_MAX_TEXT_CHARS = 200
_KEYS = (
    "version",
    "preset",
    "ignore",
    "unpublished",
    "source-exclude",
    "max-pages",
    "stamps",
    "language",
    "forge",
    "rules",
)


class Config(NamedTuple):
    """A vault's settings."""

    preset: Preset = "plain"
    rules: Mapping[str, Level] = {}
    ignore: tuple[str, ...] = ()
    unpublished: tuple[str, ...] = ()
    source_exclude: tuple[str, ...] = ()  # source paths that agents do not read and no page need cover
    max_pages: int = MAX_PAGES
    obsidian_excluded: tuple[str, ...] = ()
    stamps: str = "frontmatter"  # or "files", under `.vault/`
    language: str = ""  # in which agents write the prose
    forge: str = ""  # the kind of site that hosts the code, or the pattern of a file's address there

    def ignored(self) -> Callable[[str], bool]:
        """A test for the paths on which lint reports nothing."""
        ours, obsidians = gitignore_matcher(self.ignore), obsidian_matcher(self.obsidian_excluded)
        return lambda path: ours(path) or obsidians(path)

    def kept_private(self) -> Callable[[str], bool]:
        """A test for the paths that stay off the server and out of an export."""
        return gitignore_matcher(self.unpublished)


def load_config(location: Location, snapshot: Snapshot | None = None) -> Config:
    """Each settings file comes from `snapshot` if it is there, and else from the work tree."""

    def read(name: str) -> bytes | None:
        stored = snapshot.settings_file(name) if snapshot else None
        return _from_work_tree(location, name) if stored is None else stored

    toml, obsidian = read(CONFIG_FILE), read(OBSIDIAN_SETTINGS)
    preset: Preset = "wiki" if (location.root / LEGACY_STATE_FILE).exists() else "plain"
    config = Config(preset) if toml is None else parse_config(toml, preset)
    return config._replace(obsidian_excluded=parse_obsidian_excluded(obsidian)) if obsidian else config


def stored_config(name: str, data: bytes) -> Config:
    """What one of the two settings files says, taken alone."""
    return parse_config(data) if name == CONFIG_FILE else Config(obsidian_excluded=parse_obsidian_excluded(data))


def read_settings_file(file: Path) -> bytes:
    """One byte past the limit is enough for parsing to refuse it."""
    with file.open("rb") as opened:
        return opened.read(MAX_SETTINGS_BYTES + 1)


def _from_work_tree(location: Location, name: str) -> bytes | None:
    """A settings file that a sparse checkout leaves off the disk still holds."""
    if (location.root / name).is_file():
        return read_settings_file(location.root / name)
    left_out = not_checked_out(location.repository, location.prefix) if location.repository else {}
    return entries_snapshot(location, {name: left_out[name]}).settings_file(name) if name in left_out else None


def parse_config(data: bytes, default_preset: Preset = "plain") -> Config:
    import tomllib

    table = _normal_keys(_parse(CONFIG_FILE, data, tomllib.loads))
    if (version := _number(table, "version", FORMAT_VERSION)) > FORMAT_VERSION:
        raise GroundvaultError(f"{CONFIG_FILE} has format version {version}", "upgrade groundvault to read it")
    for key in table:
        choose(key, _KEYS, "key")
    if not isinstance(rules := table.get("rules", {}), dict):
        raise _mistake("`rules` is not a table", 'write a line `[rules]`, and under it lines like `orphan = "off"`')
    levels = {
        name: cast(Level, choose("off" if level is False else level, ("error", "warning", "note", "off"), "severity"))
        for name, level in _normal_keys(rules).items()
    }
    return Config(
        preset=cast(Preset, choose(table.get("preset", default_preset), ("plain", "wiki"), "preset")),
        rules=levels,
        ignore=_patterns(table, "ignore"),
        unpublished=_patterns(table, "unpublished"),
        source_exclude=_patterns(table, "source-exclude"),
        max_pages=_number(table, "max-pages", MAX_PAGES),
        stamps=choose(table.get("stamps", "frontmatter"), ("files", "frontmatter"), "place for stamps"),
        language=_short_text(table, "language", "Korean"),
        forge=_forge(table),
    )


def parse_obsidian_excluded(data: bytes) -> tuple[str, ...]:
    import json

    settings = _parse(OBSIDIAN_SETTINGS, data, lambda text: json.loads(text.strip() or "{}"))
    filters = settings.get("userIgnoreFilters") if isinstance(settings, dict) else None
    return tuple(
        item for item in (filters if isinstance(filters, list) else [filters]) if item and isinstance(item, str)
    )


def choose(value: object, allowed: Collection[str], what: str) -> str:
    """`value` as one of `allowed`, in any letter case, or an error that names the choices."""
    word = str(value).strip().lower()
    if word in allowed:
        return word
    from difflib import get_close_matches

    close = get_close_matches(word, allowed, 1)
    hint = f"did you mean `{close[0]}`?" if close else f"use one of {listed(list(allowed))}, or upgrade groundvault"
    raise _mistake(f"unknown {what} `{value}`", hint)


def _parse(name: str, data: bytes, loads: Callable[[str], Any]) -> Any:
    if len(data) > MAX_SETTINGS_BYTES:
        raise GroundvaultError(f"{name} is larger than {MAX_SETTINGS_BYTES:,} bytes", "shorten it")
    try:
        return loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise GroundvaultError(f"{name} is not UTF-8", "save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        raise GroundvaultError(f"{name} cannot be read: {error}", "mend that line") from error


def _normal_keys(table: dict[str, Any]) -> dict[str, Any]:
    return {key.strip().lower().replace("_", "-"): value for key, value in table.items()}


def _number(table: dict[str, Any], key: str, default: int) -> int:
    text = str(table.get(key, default)).strip().removesuffix(".0")
    if not text.isdecimal() or len(text) > 12:
        raise _mistake(f"`{key}` is not a whole number", f"write it like `{key} = {default}`")
    return int(text)


def _short_text(table: dict[str, Any], key: str, example: str) -> str:
    value = table.get(key, "")
    if not isinstance(value, str) or len(value) > _MAX_TEXT_CHARS or not value.isprintable():
        raise _mistake(f"`{key}` is not one short line of text", f'write it like `{key} = "{example}"`')
    return value.strip()


def _forge(table: dict[str, Any]) -> str:
    written = _short_text(table, "forge", "gitlab")
    if not written:
        return ""
    from vault.git.forge import style_problem

    style = written if "/" in written else written.lower()
    if problem := style_problem(style):
        example = "https://git.example.com/shop/tree/{path}?id={commit}#n{first}"
        raise _mistake(f"`forge` {problem}", f'write it like `forge = "gitlab"` or `forge = "{example}"`')
    return style


def _patterns(table: dict[str, Any], key: str) -> tuple[str, ...]:
    value = table.get(key, [])
    items = value if isinstance(value, list) else [value]
    if not all(isinstance(item, str) for item in items):
        raise _mistake(f"`{key}` is not a list of paths", f'write it like `{key} = ["drafts/", "*.tmp.md"]`')
    return tuple(item.strip() for item in items)


def _mistake(problem: str, hint: str) -> GroundvaultError:
    return GroundvaultError(f"{CONFIG_FILE}: {problem}", hint)
