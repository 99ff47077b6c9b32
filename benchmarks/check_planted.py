"""How many planted falsehoods `vault check` finds, in a copy of any repository that has its wiki inside it.

usage: python -m benchmarks.check_planted REPOSITORY WIKI [--seed N] [--list]

Three sorts are planted, each in a commit of its own on top of the repository's head:

- A name in the wiki is replaced by an invented one. It is found if its line gets an error or a warning that names it.
- A definition that the wiki names is renamed in all of the code. Each line that names it should get an error.
- A value that the wiki states beside its name is changed in the code. Each such line should get an error.

The places are chosen with plain patterns, and not with the check's own reader, so what that cannot read is a miss.
Pages that the check passes over as records of the past are left out. `--list` prints each miss.
"""

import json
import re
import subprocess
from argparse import ArgumentParser
from collections.abc import Callable, Iterator
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

from benchmarks.timing import VAULT, git

_PLANTED = 60  # names of each sort

_CODE = r"\.(?:py|rs|go|[cm]?[jt]sx?|java|kt|cs|rb|swift|php|c|cpp|h|toml|ya?ml)$"
_NOT_THE_PROGRAM = r"(?i)test|spec\b|example|bench|fixture|vendor|^\.|^docs?/"
_DEFINITION = r"\b(?:def|fn|func|function|class|struct|enum|trait|interface|type) +(\w+)|^(?:\w+ )?const (\w+)"
_SEVERAL_WORDS = r"[a-z][A-Z]|[A-Za-z]_[A-Za-z]"
_WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])"
_GIVEN = r"""(?m)\b(\w{4,})(?:: [\w&]+)? *(?:=|:|\?\?) *(\d[\d_]*|true|false|True|False|"[\w-]+"|'[\w-]+')(?=[,;)]|$)"""


class Line(NamedTuple):
    """A line of a page, outside its frontmatter and its samples."""

    page: str
    number: int
    text: str

    @property
    def names(self) -> list[str]:
        """The words in its code spans, less those that are paths."""
        spans = (span for span in re.findall(r"`([^`]+)`", self.text) if not re.search(rf"/|{_CODE}", span))
        return [name for span in spans for name in re.findall(r"\w+", span)]


class Planted(NamedTuple):
    line: Line
    name: str


class Copy:
    """A clone to plant in."""

    def __init__(self, root: Path, wiki: str) -> None:
        self.root = root
        self.wiki = root / wiki
        files = [path for path in git(root, "ls-files", "-z").split("\0") if (root / path).is_file()]
        others = [path for path in files if not path.endswith(".md")]
        self.texts = {path: (root / path).read_bytes().decode(errors="surrogateescape") for path in others}
        self.program = [path for path in others if re.search(_CODE, path) and not re.search(_NOT_THE_PROGRAM, path)]
        records = self.check()["records"]
        pages = sorted(file.relative_to(self.wiki).as_posix() for file in self.wiki.rglob("*.md"))
        self.lines = [line for page in pages if page not in records for line in self._lines_of(page)]

    def check(self) -> Any:
        return json.loads(subprocess.run([*VAULT, "check", "--json", "."], cwd=self.wiki, capture_output=True).stdout)

    def defined_and_named(self) -> list[str]:
        found = (re.findall(_DEFINITION, self.texts[path], re.MULTILINE) for path in self.program)
        defined = {name for matches in found for names in matches for name in names}
        named = {name for line in self.lines for name in line.names}
        return sorted(name for name in defined & named if re.search(rf"{_SEVERAL_WORDS}|^[A-Z][a-z]{{3}}", name))

    def rewrite_code(self, expression: str, replacement: Callable[[re.Match[str]], str]) -> None:
        for path, text in self.texts.items():
            if (new := re.sub(expression, replacement, text)) != text:
                (self.root / path).write_bytes(new.encode(errors="surrogateescape"))

    def _lines_of(self, page: str) -> Iterator[Line]:
        text = (self.wiki / page).read_text(encoding="utf-8")
        skipped = r"(?ms)\A---$.*?^---$|^ *```.*?^ *```$"
        prose = re.sub(skipped, lambda found: "\n" * found[0].count("\n"), text)
        return (Line(page, number, line) for number, line in enumerate(prose.split("\n"), 1) if "`" in line)


def invent_names(copy: Copy, random: Random) -> list[Planted]:
    """One word of a real name gives way to a word of another, as when a model misremembers it."""
    real = [name for name in copy.defined_and_named() if re.search(_SEVERAL_WORDS, name)]
    words = sorted({word.lower() for name in real for word in re.findall(_WORD, name) if len(word) > 2})
    taken = {word.replace("_", "").lower() for text in copy.texts.values() for word in re.findall(r"\w+", text)}
    mentions = {line: name for line in copy.lines for name in real if f"`{name}`" in line.text}
    planted = []
    for line, name in random.sample(sorted(mentions.items()), min(_PLANTED, len(mentions))):
        invented = name
        while invented.replace("_", "").lower() in taken:
            old, new = random.choice(list(re.finditer(_WORD, name))), random.choice(words)
            new = new.upper() if old[0].isupper() else new.capitalize() if old[0].istitle() else new
            invented = name[: old.start()] + new + name[old.end() :]
        file = copy.wiki / line.page
        lines = file.read_text(encoding="utf-8").split("\n")
        lines[line.number - 1] = line.text.replace(f"`{name}`", f"`{invented}`", 1)
        file.write_text("\n".join(lines), encoding="utf-8")
        planted.append(Planted(line._replace(text=lines[line.number - 1]), invented))
    return planted


def rename_definitions(copy: Copy, random: Random) -> list[Planted]:
    real = copy.defined_and_named()
    names = random.sample(real, min(_PLANTED, len(real)))
    copy.rewrite_code(rf"\b(?:{'|'.join(names)})\b", lambda found: found[0] + ("_next" if "_" in found[0] else "Next"))
    return [Planted(line, name) for line in copy.lines for name in sorted(set(names).intersection(line.names))]


def change_values(copy: Copy, random: Random) -> list[Planted]:
    """A value counts as stated if it is the only one that the program gives a name, and follows that name closely."""
    given: dict[str, set[str]] = {}
    for path in copy.program:
        without_comments = re.sub(r"(?m)(?:^\s*(?:\#(?!\[)|/?\*)|//).*", "", copy.texts[path])
        for name, value in re.findall(_GIVEN, without_comments):
            given.setdefault(name, set()).add(value)
    values = {name: found.pop() for name, found in given.items() if len(found) == 1}
    planted = [
        Planted(line, name)
        for line in copy.lines
        for name in sorted(values.keys() & line.names)
        if _states(line, name, values[name])
    ]
    changed = {name: _another(values[name], random) for _, name in planted}

    def change(found: re.Match[str]) -> str:
        name, value = found.groups()
        return found[0].removesuffix(value) + changed[name] if name in changed and value == values[name] else found[0]

    copy.rewrite_code(_GIVEN, change)
    return planted


def _states(line: Line, name: str, value: str) -> bool:
    written = re.escape(value.strip("\"'")).replace("_", "[_,]?")
    shown = rf"(?<![\w.:-]){written}(?![\w-]|\.\d)" if value[0].isdigit() else rf"""(?:`|[=:?] )["']?{written}["']?`"""
    return re.search(rf"[`.]{name}\b(?:(?!\. ).){{0,60}}?{shown}", line.text) is not None


def _another(value: str, random: Random) -> str:
    if value[0].isdigit():
        return str(int(value) + random.choice([7, 13, 29]))
    opposites = {"true": "false", "false": "true", "True": "False", "False": "True"}
    return opposites.get(value, f"{value[0]}other{value[0]}")


def is_found(planted: Planted, findings: list[dict[str, Any]], severities: tuple[str, ...]) -> bool:
    return any(
        (finding["path"], finding["line"]) == (planted.line.page, planted.line.number)
        and finding["severity"] in severities
        and planted.name in finding["message"]
        for finding in findings
    )


def main() -> None:
    parser = ArgumentParser(usage=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("wiki")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--list", action="store_true")
    args = parser.parse_args()
    sorts = [
        ("invented names", invent_names, ("error", "warning")),
        ("mentions of a renamed definition", rename_definitions, ("error",)),
        ("stated values that the code changed", change_values, ("error",)),
    ]
    with TemporaryDirectory() as folder:
        git(Path(folder), "clone", "-q", str(args.repository.resolve()), ".")
        copy = Copy(Path(folder), args.wiki)
        print("| falsehood | planted | found | share |\n|---|--:|--:|--:|")
        for title, plant, severities in sorts:
            planted = plant(copy, Random(args.seed))
            git(copy.root, "commit", "-qam", f"Plant {title}", "--no-verify", "--allow-empty")
            findings = copy.check()["findings"]
            git(copy.root, "reset", "-q", "--hard", "HEAD^")
            missed = [item for item in planted if not is_found(item, findings, severities)]
            found = len(planted) - len(missed)
            print(f"| {title} | {len(planted)} | {found} | {found / max(len(planted), 1):.0%} |")
            for line, name in missed if args.list else ():
                at = line.text.find(name)
                print(f"    {line.page}:{line.number} {name}: {line.text[max(at - 70, 0) : at + 90]}")


if __name__ == "__main__":
    main()
