"""What a server accepts. The linter and the sync planner both use these definitions."""

MAX_PAGE_BYTES = 262_144
MAX_PATH_UNITS = 300
MAX_PAGES = 400


def path_problem(path: str) -> str | None:
    """Say why a server would refuse this page path, or None if it is safe."""
    return name_problem(path) if path.endswith(".md") else "does not end in .md"


def name_problem(path: str) -> str | None:
    """The part of the path contract that holds for attachments too."""
    try:
        units = len(path) if path.isascii() else len(path.encode("utf-16-le")) // 2
    except UnicodeEncodeError:
        return "is not valid UTF-8"
    if units > MAX_PATH_UNITS:
        return f"is {units} characters long, over the limit of {MAX_PATH_UNITS}"
    if "\\" in path:
        return "contains a backslash"
    if "\0" in path:
        return "contains a NUL character"
    fenced = f"/{path}/"
    if "//" in fenced:
        return "starts with a slash or has an empty folder name"
    if "/." in fenced:
        return "has a name that starts with a dot"
    return None


def size_problem(size: int) -> str | None:
    """Say why a server would refuse a page of this many bytes, or None if it fits."""
    return f"is {size:,} bytes, over the limit of {MAX_PAGE_BYTES:,}" if size > MAX_PAGE_BYTES else None
