"""Starting the `git` program so that neither the caller's environment nor the user's settings change what it prints."""

import os
import subprocess
import weakref
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

from vault.git.environment import outside_environment
from vault.git.errors import GitError

# Settings that would add to git's output, reorder it, leave parts out, or stop a question that only reads.
_PLAIN_SETTINGS = (
    *("color.ui=false", "color.diff=false", "color.grep=false", "core.quotePath=false"),
    *("diff.noprefix=false", "diff.mnemonicPrefix=false", "diff.relative=false", "diff.suppressBlankEmpty=false"),
    *("diff.ignoreSubmodules=dirty", f"diff.orderFile={os.devnull}", "i18n.logOutputEncoding=UTF-8"),
    *("diff.algorithm=myers", "diff.context=3", "diff.interHunkContext=0", "diff.indentHeuristic=true"),
    *("diff.autoRefreshIndex=true", "diff.submodule=short", "diff.srcPrefix=a/", "diff.dstPrefix=b/"),
    *("diff.renameLimit=1000", "merge.conflictStyle=merge", "core.safecrlf=false"),
    *("log.follow=false", "log.showSignature=false", "log.showRoot=true", "status.branch=false"),
)
_OPTIONS = (
    "--literal-pathspecs",
    "--no-replace-objects",  # an id always means the same content, which every cache relies on
    *(word for setting in _PLAIN_SETTINGS for word in ("-c", setting)),
)
NO_HOOKS = ("-c", f"core.hooksPath={os.devnull}")

Process = subprocess.Popen[bytes]
Answer = TypeVar("Answer")


def start(folder: Path, *args: str, env: Mapping[str, str] | None = None, quiet: bool = False) -> Process:
    """Start git with its streams piped. A long-lived process must be `quiet`, or unread warnings would block it."""
    try:
        return subprocess.Popen(
            ["git", "-C", str(folder), *_OPTIONS, *args],
            env={**outside_environment(), "LC_ALL": "C", **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL if quiet else subprocess.PIPE,
        )
    except FileNotFoundError as error:
        raise GitError("git is not installed", "install git and put it on PATH") from error


def run(folder: Path, *args: str, input: bytes = b"", env: Mapping[str, str] | None = None) -> bytes:
    """What git prints. Raises `GitError` if it fails."""
    process = start(folder, *args, env=env)
    output, complaint = process.communicate(input)
    if process.returncode:
        raise failure(folder, args, complaint)
    return output


def failure(folder: Path, args: Iterable[str], complaint: bytes) -> GitError:
    """The error for a command that failed, in git's own words."""
    command = next(word for word in args if not word.startswith("-") and "=" not in word)
    return GitError(f"git {command} failed in {folder}: {complaint.decode(errors='replace').strip()}")


def ask(folder: Path, *args: str) -> str | None:
    """The text that git prints, or None if it fails. This is for questions that may have no answer."""
    try:
        return os.fsdecode(run(folder, *args)).removesuffix("\n")
    except GitError:
        return None


def lines(output: str | None) -> list[str]:
    """An answer, as a list. Only a line feed ends a line: a commit's subject may hold a form feed or the like."""
    return [line for line in (output or "").split("\n") if line]


def fields(output: bytes) -> list[str]:
    """The output of a `-z` command, as a list."""
    return os.fsdecode(output).split("\0")[:-1]


def as_fields(items: Iterable[str]) -> bytes:
    """A list, as the input of a `-z` command."""
    return os.fsencode("".join(f"{item}\0" for item in items))


def as_lines(items: Iterable[str]) -> bytes:
    """A list of ids or revisions, as the input of a `--stdin` command."""
    return "".join(f"{item}\n" for item in items).encode()


class Conversation:
    """One git process that answers many questions. It starts with the first one, and ends with this object."""

    def __init__(self, folder: Path, *args: str) -> None:
        self._env: dict[str, str] = {}
        self._folder = folder
        self._args = args
        self._process: Process | None = None

    def ask(self, question: bytes, read: Callable[[IO[bytes]], Answer]) -> Answer:
        """What `read` makes of git's reply. It raises `EOFError` if the reply is cut short, as does this method.

        git ends when it cannot fetch an object, so the next process does not wait for the network again. One that a
        signal ended, as Ctrl-C at a prompt does, has said nothing about the object, and is asked again.
        """
        for _ in range(2):
            process = self._process or self._start()
            assert process.stdin
            assert process.stdout
            with suppress(BrokenPipeError):
                process.stdin.write(question)
                process.stdin.flush()
            try:
                return read(process.stdout)
            except EOFError:
                was_killed = process.wait() < 0
                self._stop()
                self._process = None
                if not was_killed:
                    self._env["GIT_NO_LAZY_FETCH"] = "1"
                    raise
        raise GitError(f"git {self._args[0]} keeps being killed in {self._folder}", "run the command again")

    def _start(self) -> Process:
        self._process = start(self._folder, *self._args, env=self._env, quiet=True)
        self._stop = weakref.finalize(self, _stop, self._process)
        return self._process


def _stop(process: Process) -> None:
    process.kill()  # closing its input is not enough: a forked worker may hold the pipe too
    process.wait()
    for stream in filter(None, (process.stdin, process.stdout)):
        with suppress(OSError):
            stream.close()
