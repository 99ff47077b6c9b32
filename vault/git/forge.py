"""Links to the site that hosts the code."""

import re
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import quote

# `https://user:token@host/a/b.git`, `ssh://git@host:22/a/b` or `git@host:a/b.git`. The user and token are dropped.
_REMOTE = re.compile(
    r"(?:(?P<scheme>https?)://(?:[^/]*@)?(?P<web>[\w.-]+(?::\d+)?)/"
    r"|(?:(?:ssh|git)://)?(?:[\w.-]+@)?(?P<ssh>[\w-]+\.[\w.-]+)(?::\d+/|[:/]))"
    r"(?P<name>[\w.~%-]+(?:/[\w.~%-]+)+)/?",
    re.ASCII,
)
_AZURE_OVER_SSH = re.compile(r"v3/(?P<owner>[^/]+)/(?P<project>[^/]+)/(?P<repository>[^/]+)")
_PATTERN = re.compile(r"https?://(?P<host>[\w.-]+(?::\d+)?)/[!#-;=?-~]{1,500}", re.ASCII)
_FIELD = re.compile(r"\{(\w*)\}")
_RENDERED_SUFFIXES = (".md", ".markdown", ".mdx", ".rst", ".adoc", ".org", ".csv", ".ipynb")


class _Layout(NamedTuple):
    """The addresses on one kind of site. `as_text` turns off the rendered view of a document, which has no lines."""

    file: str
    lines: str
    commit: str = "{home}/commit/{commit}"
    as_text: str = ""


_LAYOUTS = {
    "github": _Layout("{home}/blob/{commit}/{path}", "#L{first}-L{last}", as_text="?plain=1"),
    "gitlab": _Layout("{home}/-/blob/{commit}/{path}", "#L{first}-{last}", "{home}/-/commit/{commit}", "?plain=1"),
    "bitbucket": _Layout("{home}/src/{commit}/{path}", "#lines-{first}:{last}", "{home}/commits/{commit}"),
    "bitbucket-server": _Layout("{home}/browse/{path}?at={commit}", "#{first}-{last}", "{home}/commits/{commit}"),
    "gitea": _Layout("{home}/src/commit/{commit}/{path}", "#L{first}-L{last}", as_text="?display=source"),
    # Azure selects characters, so whole lines end where the next one starts.
    "azure": _Layout(
        "{home}?path=/{path}&version=GC{commit}", "&line={first}&lineEnd={next}&lineStartColumn=1&lineEndColumn=1"
    ),
}
KINDS = tuple(_LAYOUTS)


class Forge(NamedTuple):
    """A repository on a site such as GitHub. `name` is its path there, as in `owner/project`.

    `style` is one of `KINDS`, or the pattern of a file's address. If it is empty, the host and the name tell the kind.
    """

    host: str
    name: str
    style: str = ""
    scheme: str = "https"

    def commit_url(self, commit: str) -> str | None:
        """None on a site that is known only by the pattern of its files."""
        layout = _LAYOUTS.get(self._kind)
        return _filled(layout.commit, {"home": self._home, "commit": quote(commit, safe="")}) if layout else None

    def file_url(self, commit: str, path: str, lines: tuple[int, int] | None = None) -> str:
        """A file or a folder, with these lines marked. A glob leads to the folder that it starts from."""
        while re.search(r"[*?{]", path):  # `app/[id]/page.tsx` is a path
            path = path.rpartition("/")[0]
        first, last = lines or (1, 1)
        values = {
            "home": self._home,
            "commit": quote(commit, safe=""),
            "path": "" if path == "." else quote(path, errors="replace"),
            "first": str(first),
            "last": str(last),
            "next": str(last + 1),
        }
        return _filled(self._file_pattern(commit, path, bool(lines)), values)

    def _file_pattern(self, commit: str, path: str, has_lines: bool) -> str:
        layout = _LAYOUTS.get(self._kind)
        if layout is None:
            return self.style if has_lines else self.style.partition("#")[0]
        file = layout.file
        if commit == "HEAD":  # Azure takes only an id as a commit, and shows the main branch if it gets none
            file = file.removesuffix("&version=GC{commit}")
        if not has_lines:
            return file
        as_text = layout.as_text if path.lower().endswith(_RENDERED_SUFFIXES) else ""
        return file + as_text + layout.lines

    @property
    def _kind(self) -> str:
        if self.style:
            return self.style
        if "/_git/" in self.name:
            return "azure"
        if "gitlab" in self.host:
            return "gitlab"
        if "bitbucket" in self.host:
            return "bitbucket" if self.host.endswith("bitbucket.org") else "bitbucket-server"
        return "gitea" if re.search("codeberg|forgejo|gitea", self.host) else "github"

    @property
    def _home(self) -> str:
        name = self.name
        if self._kind == "bitbucket-server":
            name = re.sub(r"(?:scm/)?([^/]+)/([^/]+)$", r"projects/\1/repos/\2", name)
        return f"{self.scheme}://{self.host}/{name}"


def forge_of(remote: str | None, style: str = "") -> Forge | None:
    """From the URL of a git remote, and the setting `forge`. None for a folder, unless the setting is a pattern."""
    if style_problem(style):
        return None
    match = _REMOTE.fullmatch((remote or "")[:1000])
    if match is None:
        pattern = _PATTERN.fullmatch(style)
        return Forge(pattern["host"], "", style) if pattern else None
    host, name = match["web"] or match["ssh"], match["name"].removesuffix(".git")
    if host in ("ssh.dev.azure.com", "vs-ssh.visualstudio.com") and (parts := _AZURE_OVER_SSH.fullmatch(name)):
        host, name = "dev.azure.com", parts.expand(r"\g<owner>/\g<project>/_git/\g<repository>")
    elif match["ssh"]:  # the big sites have second names, for ssh on port 443
        host = re.sub(r"^(?:alt)?ssh\.(?=github\.com$|gitlab\.com$|bitbucket\.org$)", "", host)
    return Forge(host, name, style, match["scheme"] or "https")


def forge_from_fields(fields: Mapping[str, str]) -> Forge | None:
    """From what `Forge._asdict` gave, in any release. The fields are untrusted, and are checked as a remote is."""
    remote = f"{fields.get('scheme', 'https')}://{fields.get('host')}/{fields.get('name')}"
    return forge_of(remote, fields.get("style", ""))


def style_problem(style: str) -> str | None:
    """What is wrong with a value of the setting `forge`."""
    if not style or style in KINDS:
        return None
    if not _PATTERN.fullmatch(style):
        return f"is neither one of {', '.join(KINDS)}, nor a web address with no password and no spaces"
    if unknown := set(_FIELD.findall(style)) - {"commit", "path", "first", "last"}:
        return f"has {{{min(unknown)}}}, which is none of {{commit}}, {{path}}, {{first}} and {{last}}"
    return None if "{path}" in style else "has no {path}"


def _filled(pattern: str, values: Mapping[str, str]) -> str:
    return _FIELD.sub(lambda field: values[field[1]], pattern)
