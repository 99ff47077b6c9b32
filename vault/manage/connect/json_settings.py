"""Changing a JSON file of settings, with its order of keys, its indent and its line ends kept."""

import json
import re
from collections.abc import Callable
from typing import Any, TypeVar

from linkgraph.errors import GroundvaultError
from vault.manage.connect.marked_block import BOM, line_end

Settings = dict[str, Any]
Part = TypeVar("Part", dict[str, Any], list[Any])

_FIRST_INDENT = re.compile(rb"\n([ \t]+)\S")


def edited(content: bytes, change: Callable[[Settings], None]) -> bytes:
    """The file after `change` has had its settings. If it changes none, no byte changes. No settings make no bytes."""
    settings = _parsed(content)
    change(settings)
    if settings == _parsed(content):
        return content
    if not settings:
        return b""
    indent = _FIRST_INDENT.search(content)
    text = json.dumps(settings, indent=indent[1].decode() if indent else 2, ensure_ascii=False) + "\n"
    bom = BOM if content.startswith(BOM) else b""
    return bom + text.encode(errors="backslashreplace").replace(b"\n", line_end(content))


def part(settings: Settings, key: str, empty: Part) -> Part:
    """The object or list under `key`, which is made if there is none."""
    if settings.get(key) is None:
        settings[key] = empty
    found = settings[key]
    if not isinstance(found, type(empty)):
        kind = "a list" if isinstance(empty, list) else "an object"
        raise GroundvaultError(f"its `{key}` is not {kind}", f"make it {kind}")
    return found


def _parsed(content: bytes) -> Settings:
    try:
        settings = json.loads(content.decode("utf-8-sig").strip() or "{}")
    except UnicodeDecodeError as error:
        raise GroundvaultError("it is not UTF-8", "save it as UTF-8") from error
    except (ValueError, RecursionError) as error:
        hint = "mend that place; JSON takes no comments and no trailing commas"
        raise GroundvaultError(f"it is not JSON: {error}", hint) from error
    if not isinstance(settings, dict):
        raise GroundvaultError("it is not a JSON object", "put the settings between `{` and `}`")
    return settings
