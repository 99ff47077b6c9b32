"""An MCP server that reads files in the folders named on its command line, and writes in the first of them alone.

Codex has a tool of its own for writing, but offers it only to the models that it knows, and a gateway may rename them.
"""

import sys
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

import regex
from mcp.server import MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations

_MAX_REPLY = 40_000
_MAX_LINE = 2_000
_SECONDS_PER_LINE = 1


class FileTools:
    """The docstrings of the public methods are what the model is told about each tool."""

    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = [folder.resolve() for folder in folders]

    def list_files(self, path: str) -> str:
        """List the files under a folder, at any depth."""
        return _bounded((str(file.relative_to(self._allowed(path))) for file in self._files(path)), "list a subfolder")

    def read_file(self, path: str, first_line: int = 1, line_count: int = 2000) -> str:
        """Read part of a text file. Each line starts with its number and a tab, which are not in the file."""
        start = max(first_line - 1, 0)
        lines = islice(_lines(self._allowed(path)), start, start + max(line_count, 1))
        return _bounded((f"{number}\t{line}" for number, line in lines), "read on with a later first_line")

    def search_files(self, pattern: str, path: str) -> str:
        """Find the lines that match a regular expression, in a file or under a folder."""
        try:
            search = regex.compile(pattern).search
            matches = (
                f"{file}:{number}:{line}"
                for file in self._files(path)
                for number, line in _lines(file)
                if search(line, timeout=_SECONDS_PER_LINE)
            )
            return _bounded(matches, "narrow the pattern or the folder")
        except (regex.error, TimeoutError) as error:
            raise ToolError(f"the pattern cannot be used: {error}") from error

    def write_file(self, path: str, text: str) -> str:
        """Write the whole text of a file in the working folder, replacing what it held."""
        draft = self._folders[0]
        file = (draft / path).resolve()
        if not file.is_relative_to(draft):
            raise ToolError(f"only files in {draft} can be written")
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(text.encode(errors="replace"))
        except OSError as error:
            raise ToolError(f"{path} cannot be written: {error.strerror}") from error
        return "Written."

    def _allowed(self, path: str) -> Path:
        file = (self._folders[0] / path).resolve()
        if not any(map(file.is_relative_to, self._folders)):
            raise ToolError(f"only these folders can be read: {', '.join(map(str, self._folders))}")
        if not file.exists():
            raise ToolError(f"{path} does not exist")
        return file

    def _files(self, path: str) -> list[Path]:
        top = self._allowed(path)
        return [file for file in sorted([top, *top.rglob("*")]) if file.is_file() and not file.is_symlink()]


def _lines(file: Path) -> Iterator[tuple[int, str]]:
    if not file.is_file():
        raise ToolError(f"{file} is a folder; use list_files")
    with file.open(encoding="utf-8-sig", errors="replace") as text:
        for number, line in enumerate(text, 1):
            if "\0" in line:
                return
            yield number, line.removesuffix("\n")[:_MAX_LINE]


def _bounded(lines: Iterable[str], advice: str) -> str:
    kept, size = [], 0
    for line in lines:
        size += len(line) + 1
        if size > _MAX_REPLY:
            kept.append(f"[cut off here: {advice}]")
            break
        kept.append(line)
    return "\n".join(kept) or "[nothing]"


if __name__ == "__main__":
    tools, server = FileTools(map(Path, sys.argv[1:])), MCPServer("files")
    for tool in (tools.list_files, tools.read_file, tools.search_files):
        server.add_tool(tool, annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    server.add_tool(tools.write_file, structured_output=False)
    server.run()
