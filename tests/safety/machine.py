"""A user at work on a wiki and its code, and our commands among their doings, in an order that a seed decides.

Each line that the user types holds a word of its own, so a search tells whether it still exists. After each command:

- Every typed line is still on disk. Only a run may replace one, and only if a branch holds it.
- The user's branches and stashes are as they were, but for new commits on the current branch.
- `git fsck` finds nothing, and no dead command holds a lock.

Now and then, and at the end, a question must get the same answer with the caches as without them.
"""

import random
import re
import shutil
from itertools import count

from tests.safety.sample import (
    AGENT,
    assert_refs_intact,
    assert_sound,
    code_files,
    module,
    module_page,
    users_refs,
    wiki_files,
)
from tests.support import Folder
from tests.warm_client import KILLED

QUESTIONS = ("lint", "stale", "lint --staged", "search typed")
# How often each step is taken, against the others.
_EDITS = {"edit_page": 5, "write_page": 2, "edit_code": 4, "rename_page": 2, "rename_code": 1}
_GIT = {"stage": 1, "commit": 2, "stash": 1, "pop_stash": 1, "switch_branch": 1}
_COMMANDS = {"mv": 3, "fix": 2, "ground": 2, "index": 2, "run": 3, "accept": 2, "discard": 1, "sync": 2, "ask": 2}
STEPS = _EDITS | _GIT | _COMMANDS
MISHAPS = ("kill", "kill", "save", "none", "none")  # one of these befalls each command
_TYPED = re.compile(r"typed\d+")
# Where each command is about to do something that matters, besides at its start.
_WRITING = ("write.lock", r"open .*/modules/\.groundvault-", r"os.rename .*\.md")
_COMMITTING = ("unpack-objects", "update-index", "update-ref")
# A cache trusts a file's times only after two seconds, which no sequence lasts.
_IMPATIENT = "from vault.workspace import folder_scan; folder_scan._SETTLED_NS = 0"


def make_start(folder, layout, warm, stamps="frontmatter"):
    """What every sequence begins with: two modules with a page each, all committed on two branches."""
    code = Folder(folder / "code")
    wiki = warm.folder(folder / ("wiki" if layout == "beside" else "code/wiki"))
    code.git("init", "-q", "--template=")
    code.commit(code_files("ab"))
    if layout == "beside":
        wiki.git("init", "-q", "--template=")
        wiki.git("config", "groundvault.source", "../code")
    pages = wiki_files("ab") | {"modules/b.md": module_page("b", " See [[a]].")}
    pages[".vault.toml"] += f'stamps = "{stamps}"\n'
    for number, path in enumerate(["index.md", "modules/a.md", "modules/b.md"]):
        pages[path] += f"\ntyped0{number}\n"
    wiki.write(pages).vault("ground", "--all")
    wiki.commit()
    wiki.git("branch", "other")


class Machine:
    """One sequence. `bug` is Python that each command runs first, and `told` is the story so far."""

    def __init__(self, start, folder, seed, warm, server, bug=""):
        shutil.copytree(start, folder, symlinks=True)
        self.folder, self.code = folder, Folder(folder / "code")
        self.wiki = warm.folder(folder / "wiki" if (folder / "wiki").exists() else folder / "code/wiki")
        self.repo = self.wiki if (self.wiki.path / ".git").exists() else self.code
        self.choose, self.numbers, self.told = random.Random(seed), count(1), []
        self.env = AGENT | server.env | {"GROUNDVAULT_TOKEN": folder.name, "XDG_CACHE_HOME": str(folder / "cache")}
        self.bug = bug
        self.mishaps = MISHAPS

    def play(self, length, steps=STEPS):
        for step in self.choose.choices(list(steps), list(steps.values()), k=length):
            getattr(self, step)()
        self.ask("lint")
        self.ask("stale")

    # What the user does

    def edit_page(self):
        """The user adds a paragraph, writes into the sentence that an agent rewrites, or types over a line."""
        path = self._page()
        text, line = self.wiki.read(path), self._line()
        self.told.append(f"type {line} into {path}")
        edits = (f"{text}\n{line}\n", text.replace(" gives ", f" {line} gives "), _TYPED.sub(line, text, 1))
        self.wiki.write({path: self.choose.choice(edits)})

    def write_page(self):
        name = f"n{next(self.numbers)}"
        self.told.append(f"write src/{name}.py and its page")
        self.code.write(code_files([name]))
        self.wiki.write({f"modules/{name}.md": module_page(name, f" See [[a]]. {self._line()}")})

    def edit_code(self):
        """The values recur, so that a cache meets content that it has seen before."""
        file, value = self._source_file(), self.choose.randint(1, 3)
        self.told.append(f"have {file.name} return {value}")
        name = re.search(r"work_(\w+)", file.read_text())[1]
        file.write_text(module(name, value))
        if self.choose.random() < 0.7:
            self._git(self.code, "add", file)
            self._git(self.code, "commit", "-qm", "Change the code", file)

    def rename_page(self):
        self._rename(self.wiki, self.wiki.path / self._page("modules/"), ".md")

    def rename_code(self):
        self._rename(self.code, self._source_file(), ".py")

    def stage(self):
        self._git(self.wiki, "add", self.choose.choice(["-A", self._page()]))

    def commit(self):
        for repo in dict.fromkeys([self.code, self.repo]):
            self._git(repo, "add", self.choose.choice(["-A", "-u"]))
            self._git(repo, "commit", "-qm", "Commit")

    def stash(self):
        self._git(self.repo, "stash", "--include-untracked")

    def pop_stash(self):
        self._git(self.repo, "stash", "pop")

    def switch_branch(self):
        self._git(self.repo, "switch", "other" if self.repo.git("branch", "--show-current") == "main" else "main")

    # Our commands

    def mv(self):
        folder = self.choose.choice(["modules", "modules/deep"])
        name = self.choose.choice(["a", "b", f"n{next(self.numbers)}", f"n{next(self.numbers)}"])
        self._command(f"mv {self._page('modules/')} {folder}/{name}.md", (*_WRITING, "'mv'"))

    def fix(self):
        if self.choose.random() < 0.5:
            self.rename_page()
        self._command("lint --fix", (*_WRITING, ".cache"))

    def ground(self):
        self._command("ground --all", _WRITING)

    def index(self):
        self._command("index", _WRITING)

    def run(self):
        if self.choose.random() < 0.5:
            self.edit_code()
        words = self.choose.choice(
            ["sweep", "sweep --draft", "reground", "reground", "reground --draft", "runs resume"]
        )
        self._command(words, (*_WRITING, *_COMMITTING, "keeper", ".json"), replaces_text=True)

    def accept(self):
        if self.choose.random() < 0.5:
            self.edit_code()
            self._command("reground --draft", (), replaces_text=True)
            getattr(self, self.choose.choice(["edit_page", "edit_page", "stage", "switch_branch", "rename_page"]))()
        words = self.choose.choice(["runs accept", "runs accept --keep-mine"])
        self._command(words, (*_WRITING, *_COMMITTING), replaces_text=True)

    def discard(self):
        self._command("runs discard", ("update-ref",))

    def sync(self):
        self._command(self.choose.choice(["sync", "sync --finalize"]), (*_COMMITTING, "127.0.0.1"))

    def ask(self, question=None):
        if question is None:
            question = self.choose.choice(QUESTIONS)
            self._command(question, ("hash-object", "cat-file", ".cache"))
        self.told.append(f"compare `vault {question}` with and without the caches")
        cached = self._answer(question)
        state, aside = self.repo.path / ".git/groundvault", self.folder / "aside"
        state.mkdir(exist_ok=True)
        state.rename(aside)
        uncached = self._answer(question)
        shutil.rmtree(state, ignore_errors=True)
        aside.rename(state)
        assert cached == uncached, "a cache changed an answer"

    def _answer(self, question):
        done = self._vault(f"{question} --json")
        return done.returncode, done.stdout

    def _command(self, words, landmarks, replaces_text=False):
        """Run a command, perhaps with an interruption, and check all that must hold after it."""
        saves = self.folder / "saves"
        saves.write_text("")
        typed, refs, stashes = self._typed_on_disk(), users_refs(self.repo), self._stashes()
        interruption = self._interruption(landmarks, saves) if landmarks else ""
        self.told.append(f"vault {words}  {interruption}")
        done = self._vault(words, interruption)
        self.told.append(f"  exit {done.returncode}: {(done.stdout + done.stderr)[-400:]!r}")

        assert done.returncode in (0, 1, 2, KILLED)
        assert "is at work on this vault" not in done.stderr, "a dead command holds a lock"
        lost = (typed | set(_TYPED.findall(saves.read_text()))) - self._typed_on_disk()
        if lost and replaces_text:
            lost -= set(_TYPED.findall(self.repo.git("log", "-p", "--branches")))
        assert not lost, "typed text was lost"
        assert self._stashes() == stashes
        assert_refs_intact(self.repo, refs)
        assert_sound(self.repo)

    def _interruption(self, landmarks, saves):
        landmark = self.choose.choice(["", *landmarks])
        skip = self.choose.choice([0, 0, 0, 1, 2, 3, 5]) if landmark else self.choose.randrange(30)
        paths = self.choose.choice([[self._page()], sorted(self.wiki.pages())])
        lines = {str(self.wiki.path / path): self._line() for path in paths}
        kill, save = f"kill({landmark!r}, {skip})", f"save({landmark!r}, {skip}, {lines!r}, {str(saves)!r})"
        return {"kill": kill, "save": save, "none": ""}[self.choose.choice(self.mishaps)]

    def _vault(self, words, interruption=""):
        first = [_IMPATIENT, self.bug, "from tests.safety.interruptions import kill, save", interruption]
        return self.wiki.vault(*words.split(), env=self.env, expect=None, first="\n".join(first))

    def _git(self, repo, *args):
        """git may refuse, as it does for anyone who switches branch with edits in the way."""
        self.told.append(f"git {' '.join(map(str, args))}")
        repo.git(*args, expect=None)

    def _rename(self, repo, file, suffix):
        new = file.with_name(f"n{next(self.numbers)}{suffix}")
        if self.choose.random() < 0.5:
            self._git(repo, "mv", file, new)
        else:
            self.told.append(f"mv {file} {new}")
            file.rename(new)

    def _page(self, folder=""):
        pages = [path for path in sorted(self.wiki.pages()) if path.startswith(folder)]
        if not pages:
            self.write_page()
            return self._page(folder)
        return self.choose.choice(pages)

    def _source_file(self):
        return self.choose.choice(sorted(self.code.path.glob("src/*.py")))

    def _line(self):
        return f"typed{next(self.numbers)}"

    def _typed_on_disk(self):
        return set(_TYPED.findall("\n".join(self.wiki.pages().values())))

    def _stashes(self):
        log = self.repo.path / ".git/logs/refs/stash"
        return log.read_text() if log.exists() else ""
