"""Finding an agent's program and its settings, and asking it questions before a run."""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TypeVar

from linkgraph.errors import GroundvaultError

_ANSWER_SECONDS = 60
_Parsed = TypeVar("_Parsed")


def find_program(name: str, hint: str) -> str:
    found = shutil.which(name)
    if found is None:
        raise GroundvaultError(f"the agent `{name}` is not installed, or not on PATH", hint)
    return str(Path(found).absolute())


def ask(argv: list[str], environment: Mapping[str, str]) -> "subprocess.CompletedProcess[str]":
    """Run a short command in an empty folder, since an agent loads settings from the one that it starts in."""
    with tempfile.TemporaryDirectory() as empty:
        try:
            return subprocess.run(
                argv,
                cwd=empty,
                env=environment,
                input="",
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=_ANSWER_SECONDS,
            )
        except subprocess.TimeoutExpired as error:
            raise GroundvaultError(f"{argv[0]} does not answer", "run it yourself to see why") from error
        except OSError as error:
            raise GroundvaultError(f"{argv[0]} cannot be started: {error.strerror}", "install it again") from error


def checked_version(program: str, environment: Mapping[str, str], oldest: str, hint: str) -> str:
    """The program's version. Raises if it is too old to be confined.

    A wrapper that tells no version passes, since an old program behind it refuses the flags that it does not know.
    """
    found = re.search(r"\d+\.\d+\.\d+", ask([program, "--version"], environment).stdout)
    if found is None:
        return "of unknown version"
    if _numbers(found[0]) < _numbers(oldest):
        raise GroundvaultError(f"{program} is version {found[0]}, and confining it takes {oldest} or later", hint)
    return found[0]


def _numbers(version: str) -> list[int]:
    return [int(part) for part in version.split(".")]


def with_whole_path(environment: Mapping[str, str], name: str) -> dict[str, str]:
    """The environment with this folder variable made absolute, since the agent starts in another folder than we did."""
    folder = environment.get(name)
    if folder and not os.path.isabs(folder):
        return {**environment, name: os.path.abspath(folder)}
    return dict(environment)


def read_settings(file: Path, parse: Callable[[bytes], _Parsed]) -> _Parsed | None:
    """An agent's own settings file, or None if there is none. One that cannot be read is never passed over."""
    try:
        content = file.read_bytes().removeprefix(b"\xef\xbb\xbf")
        return parse(content) if content.strip() else None
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, RecursionError) as error:
        raise GroundvaultError(
            f"{file} cannot be read ({error}), so it is not known where your agent would send the source",
            "mend that file",
        ) from error
