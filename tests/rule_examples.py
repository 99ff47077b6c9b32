"""Runs the example in a rule's manual page, so that the example is the rule's test.

An example is a `console` fence in the rule's docstring. It starts in `wiki/`, a vault with the `wiki` preset in a new
git repository, so the code is at `../`. Each line that starts with `$ ` is a step:

- `$ cat PATH` writes the lines below it to that file.
- `$ vault …` must print the lines below it. Other rules' findings are left out before they are compared.
- Anything else is run by bash and must succeed. That is how an example commits, renames, or makes an odd file.
"""

import re
import shlex
from contextlib import chdir, redirect_stdout
from io import StringIO

from tests.support import Folder
from vault.cli.main import main

_EXAMPLE = re.compile(r"^(`{3,})console\n(.*?)^\1$", re.MULTILINE | re.DOTALL)
_FINDING = re.compile(r"^\S.*\n(?:[ \t].*\n)*", re.MULTILINE)  # with the indented lines below it


def check_examples(name, doc, tmp_path):
    """Fail unless `doc` has an example in which the rule `name` finds something, and every example holds."""
    examples = [transcript for _, transcript in _EXAMPLE.findall(doc)]
    assert any(f"[{name}]" in example for example in examples), f"no example shows a finding of {name}"
    for number, example in enumerate(examples):
        assert replay(name, example, tmp_path / str(number)) == example


def replay(name, example, path):
    """The example, with what `vault` really prints."""
    Folder(path).git("init", "-q")
    wiki = Folder(path / "wiki").write({".vault.toml": 'preset = "wiki"\n'})
    transcript = ""
    for step in re.split(r"^\$ ", example, flags=re.MULTILINE)[1:]:
        command, _, lines = step.partition("\n")
        program, *arguments = shlex.split(command)
        if program == "cat":
            [file] = arguments
            wiki.write({file: lines})
        elif program == "vault":
            with chdir(wiki.path), redirect_stdout(StringIO()) as printed:
                assert main(arguments) in (0, 1)
            lines = "".join(finding for finding in _FINDING.findall(printed.getvalue()) if f"[{name}]" in finding)
        else:
            wiki.run("bash", "-c", command)
        transcript += f"$ {command}\n{lines}"
    return transcript
