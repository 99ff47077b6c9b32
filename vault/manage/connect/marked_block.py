"""Our few lines in a text file of the user's, between two marker lines. Every other byte stays as it is."""

from typing import NamedTuple

from linkgraph.errors import GroundvaultError

BOM = b"\xef\xbb\xbf"


class MarkedBlock(NamedTuple):
    """Some lines, with the comments that open and close them in their kind of file."""

    opening: str
    text: str
    closing: str

    def added_to(self, content: bytes) -> bytes:
        """With the block in the place of an earlier one, or else at the end."""
        newline = line_end(content)
        block = f"{self.opening}\n{self.text}{self.closing}\n".encode().replace(b"\n", newline)
        if around := self._around(content):
            before, after = around
            return before + block + after
        if not content.removeprefix(BOM):
            return content + block
        if not content.endswith(b"\n"):
            content += newline
        return content + newline + block

    def removed_from(self, content: bytes) -> bytes:
        """Without the block, and without the blank line that set it apart."""
        around = self._around(content)
        if around is None:
            return content
        before, after = around
        newline = line_end(content)
        if before.endswith(newline + newline) and (not after or after.startswith(newline)):
            before = before.removesuffix(newline)
        return before + after

    def _around(self, content: bytes) -> tuple[bytes, bytes] | None:
        """What stands before the block, and what after it."""
        if b"\0" in content:
            raise GroundvaultError("it is not UTF-8", "save it as UTF-8")
        bom = BOM if content.startswith(BOM) else b""
        lines = content.removeprefix(BOM).splitlines(keepends=True)
        openings = [number for number, line in enumerate(lines) if line.strip() == self.opening.encode()]
        closings = [number for number, line in enumerate(lines) if line.strip() == self.closing.encode()]
        if not openings and not closings:
            return None
        if len(openings) != 1 or len(closings) != 1 or closings < openings:
            raise GroundvaultError(
                f"it does not have exactly one line `{self.opening}` and, after it, one line `{self.closing}`",
                "delete what is left of that block",
            )
        return bom + b"".join(lines[: openings[0]]), b"".join(lines[closings[0] + 1 :])


def line_end(content: bytes) -> bytes:
    """The line end that a file uses."""
    first_line, _, _ = content.partition(b"\n")
    return b"\r\n" if first_line.endswith(b"\r") else b"\n"
