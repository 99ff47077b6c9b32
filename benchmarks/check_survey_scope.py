"""Whether a sweep's surveys take in all of a repository's code, in prompts that are whole.

usage: python -m benchmarks.check_survey_scope REPOSITORY [FOLDER]

FOLDER is the library, such as `lib/`; every code file in it must be accounted for. A scripted agent plans one page in
each survey and writes it. The check reads only the prompts, so it does not rely on the product's own list of areas.
"""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.timing import VAULT, git
from vault.freshness.own_code.selection import is_in_a_programming_language

_AGENT = r"""
import os, re, sys
from pathlib import Path
prompt, step, page = sys.stdin.read(), os.environ["GROUNDVAULT_STEP"], os.environ.get("GROUNDVAULT_PAGE")
page = page or ("index.md" if step == "survey" else "docs/00-start-here.md")
Path(sys.argv[1], step + "-" + page.replace("/", "-")).write_text(prompt)
lines = ["Read the [[index]] to find the pages about each part of the code."]
if step == "survey":
    first = re.search(r"(?m)^(\S+?)(?:: .*)? \([\d,]+ lines?[;)]", prompt.partition("## The map")[2])
    folder = os.path.dirname(page) or "modules"
    lines = [f"- [[{folder}/about-{os.path.basename(folder)}]]: its code" + (f" (`{first[1]}`)" if first else "")]
    lines += [f"- {link}: an area" for link in re.findall(r"(?m)^(\[\[areas/\S+\]\]):", prompt)]
file = Path(os.environ["GROUNDVAULT_DRAFT"], page)
file.parent.mkdir(parents=True, exist_ok=True)
file.write_text(("---\nfiles: []\n---\n" if step == "page" else "") + "# Title\n\n" + "\n".join(lines) + "\n")
"""
_CUT = re.compile(r"Cut off after|too long to show|\.step/\w+\.txt")


def main(repository: Path, library: str) -> int:
    prompts = _sweep(repository)
    surveys = [text for name, text in prompts.items() if name.startswith("survey")]
    files = git(repository, "ls-tree", "-rz", "--name-only", "HEAD", library or ".").split("\0")
    code = list(filter(is_in_a_programming_language, files))
    named = {path for text in surveys for path in _named(text)}
    folders = tuple(folder for text in surveys for folder in _scope(text))
    counted = tuple(folder for text in surveys for folder in re.findall(r"(?m)^(\S+/) \([\d,]+ files?\)$", text))
    outside = [path for path in code if path not in named and not path.startswith(folders or counted)]
    cut = [name for name, text in prompts.items() if _CUT.search(text)]
    steps = Counter(name.partition("-")[0] for name in prompts)
    print(f"steps: {dict(steps)}")
    print(
        f"code files: {len(code):,}; named in a map: {len(named.intersection(code)):,}; in no scope: {len(outside):,}"
    )
    print(f"largest survey prompt: {max(map(len, surveys)):,} characters; prompts that are cut: {len(cut)}")
    for problem in [*outside[:20], *cut]:
        print(f"  {problem}")
    return int(bool(outside or cut or not code))


def _sweep(repository: Path) -> dict[str, str]:
    """The prompt of each step of a whole sweep."""
    with tempfile.TemporaryDirectory() as scratch:
        wiki, saved, agent = Path(scratch, "wiki"), Path(scratch, "prompts"), Path(scratch, "agent.py")
        saved.mkdir()
        agent.write_text(_AGENT)
        env = {**os.environ, "XDG_CACHE_HOME": str(Path(scratch, "cache"))}
        command = shlex.join([sys.executable, str(agent), str(saved)])
        for args in (("init", wiki, "--source", repository), ("-C", wiki, "sweep", "--agent-command", command)):
            done = subprocess.run([*VAULT, *args], env=env, capture_output=True, text=True)
            if done.returncode:
                sys.exit(done.stdout + done.stderr)
        return {file.name: file.read_text() for file in saved.iterdir()}


def _named(prompt: str) -> list[str]:
    """The files that a prompt's map names, in a row of their own or under their folder."""
    paths = []
    for row in prompt.partition("## The map")[2].split("\n"):
        if listing := re.fullmatch(r"(.*)/: (.*)", row):
            paths += [f"{listing[1]}/{name}".removeprefix("./") for name in listing[2].split(", ")]
        elif own_row := re.match(r"(.+?)(?:: .*)? \([\d,]+ lines?[;)]", row):
            paths.append(own_row[1])
    return paths


def _scope(prompt: str) -> list[str]:
    """The folders that an area's prompt gives its agent. What it excepts is another area's."""
    found = re.search(r"The area is the code in:\s+```\n(.*)", prompt)
    return [folder.removeprefix("./") for folder in found[1].split(", ")] if found else []


if __name__ == "__main__":
    if len(sys.argv) not in (2, 3):
        sys.exit(__doc__)
    sys.exit(main(Path(sys.argv[1]).resolve(), "".join(sys.argv[2:])))
