"""How a question to git can fail."""

from linkgraph.errors import GroundvaultError


class GitError(GroundvaultError):
    """A git command failed."""


class MissingObject(GitError):
    """The repository does not hold this content, as in a shallow clone or in a partial one that is offline."""
