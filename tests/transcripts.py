"""Runs a transcript: commands as a user types them, each with what it prints.

A transcript is a text file, or the `console` fences of a Markdown page. One shell runs all of its commands, starting in
an empty home folder that reads as `/home/you`. `$FIXTURES` is the project's folder of samples.

    $ cat > a.md <<'EOF'       A command starts with `$ `. It goes on through a here-document, or after a backslash.
    See [[b]].
    EOF
    $ vault lint --strict      The lines below it are its output, both streams together.
    a.md:1:1: note[...         Three dots stand for any text, and alone on a line for any lines.
    ...
    [exit 1]                   An exit code other than 0 comes last.

To write what the commands really print into a transcript, run its test with UPDATE_TRANSCRIPTS=1.
"""

import os
import re
import subprocess
from typing import NamedTuple

from tests.support import FIXTURES

_FENCE = re.compile(r"^(`{3,})console\n(?P<session>.*?)^\1$", re.MULTILINE | re.DOTALL)
_WHOLE = re.compile(r"(?P<session>.+)", re.DOTALL)
_STEP = re.compile(
    r"""^\$\ (?P<command>
        .*?<<'?(?P<end>\w+)'?.*\n(?:.*\n)*?(?P=end)\n    # with a here-document
        | (?:.*\\\n)*.*\n
    )(?P<output>(?:(?!\$\ ).*\n)*)""",
    re.MULTILINE | re.VERBOSE,
)
_END_OF_STEP = re.compile("\x1e([0-9]+)\n")
_SETTINGS = "[user]\nname = You\nemail = you@example.com\n[init]\ndefaultBranch = main\n"


class Step(NamedTuple):
    """A command, what it should print, and where that stands in the file."""

    command: str
    output: str
    start: int
    end: int


def check_transcript(file, warm, home, env=None):
    """Fail unless every command prints what `file` says. The value of a variable in `env` reads as its `$NAME`."""
    text = file.read_text(encoding="utf-8")
    steps = steps_of(text, _FENCE if file.suffix == ".md" else _WHOLE)
    assert steps, f"{file} has no commands"
    printed = _run([step.command for step in steps], warm, home, env or {})
    real = text
    for step, output in reversed(list(zip(steps, printed, strict=True))):
        if not matches(step.output, output):
            real = real[: step.start] + output + real[step.end :]
    if os.environ.get("UPDATE_TRANSCRIPTS"):
        file.write_text(real, encoding="utf-8")
    else:
        assert real == text


def steps_of(text, sessions=_FENCE):
    return [
        Step(step["command"], step["output"], *step.span("output"))
        for session in sessions.finditer(text)
        for step in _STEP.finditer(text, *session.span("session"))
    ]


def matches(expected, output):
    """Blank lines at the end do not count, so that they can set commands apart. Dots never hide an exit code."""

    def pattern(line):
        if line == "...":
            return r"(?:(?!\[exit \d+\]\n).*\n)*"
        return ".*".join(map(re.escape, line.split("..."))) + "\n"

    wanted = "".join(map(pattern, expected.rstrip("\n").splitlines()))
    return re.fullmatch(wanted + "\n*", output) is not None


def _run(commands, warm, home, env):
    home.mkdir(parents=True, exist_ok=True)
    (home / ".gitconfig").write_text(_SETTINGS)
    script = "".join(f"{command}printf '\\036%d\\n' $?\n" for command in commands)
    path = f"{warm.bin}{os.pathsep}{os.environ['PATH']}"
    printed = subprocess.run(
        ["bash", "-c", script],
        cwd=home,
        env={**os.environ, "HOME": str(home), "PATH": path, "FIXTURES": str(FIXTURES), "LC_ALL": "C.UTF-8", **env},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
    ).stdout.replace(str(home), "/home/you")
    assert "Traceback" not in printed, printed
    for name, value in env.items():
        printed = printed.replace(value, f"${name}")
    *parts, rest = _END_OF_STEP.split(printed)
    assert len(parts) == 2 * len(commands), f"the shell ended at `{commands[len(parts) // 2]}`: {rest}"
    return [_as_shown(output, int(code)) for output, code in zip(parts[0::2], parts[1::2], strict=True)]


def _as_shown(output, code):
    lines = [line.rstrip() for line in output.splitlines()]
    if code:
        lines.append(f"[exit {code}]")
    return "".join(f"{line}\n" for line in lines)
