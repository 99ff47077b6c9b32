"""Links to the site that hosts the code."""

import re
from typing import NamedTuple
from urllib.parse import quote

# `https://user:token@host/a/b.git`, `ssh://git@host:22/a/b` or `git@host:a/b.git`. The user and token are dropped.
_REMOTE = re.compile(
    r"(?:https?://(?:[^/]*@)?(?P<web>[\w.-]+(?::\d+)?)/|(?:(?:ssh|git)://)?(?:[\w.-]+@)?(?P<ssh>[\w-]+\.[\w.-]+)(?::\d+/|[:/]))"
    r"(?P<name>[\w.~-]+(?:/[\w.~-]+)+)/?",
    re.ASCII,
)


class Forge(NamedTuple):
    """A repository on a site such as GitHub. `name` is its path there, as in `owner/project`."""

    host: str
    name: str

    def commit_url(self, commit: str) -> str:
        return f"https://{self.host}/{self.name}/{'commits' if 'bitbucket' in self.host else 'commit'}/{quote(commit)}"

    def file_url(self, commit: str, path: str, lines: tuple[int, int] | None = None) -> str:
        """GitHub's form unless the host's name says otherwise. A glob leads to the folder that it starts from."""
        view, span = "blob", "#L{}-L{}"
        if "gitlab" in self.host:
            view, span = "-/blob", "#L{}-{}"
        elif "bitbucket" in self.host:
            view, span = "src", "#lines-{}:{}"
        elif re.search("codeberg|forgejo|gitea", self.host):
            view = "src/commit"
        while re.search(r"[*?{]", path):  # `app/[id]/page.tsx` is a path
            path = path.rpartition("/")[0]
        place = quote(f"{commit}/{path}", errors="replace")
        return f"https://{self.host}/{self.name}/{view}/{place}{span.format(*lines) if lines else ''}"


def forge_of(remote: str | None) -> Forge | None:
    """From the URL of a git remote. None for a folder."""
    match = _REMOTE.fullmatch((remote or "")[:1000])
    return Forge(match["web"] or match["ssh"], match["name"].removesuffix(".git")) if match else None
