"""The types of attachments, and how an SVG is made harmless."""

import posixpath
import re
from base64 import b64encode

MEDIA_TYPES = {
    **{f".{name}": f"image/{name}" for name in ("avif", "bmp", "gif", "jpeg", "png", "webp")},
    **{f".{name}": f"audio/{name}" for name in ("flac", "ogg", "wav")},
    **{f".{name}": f"video/{name}" for name in ("mp4", "webm")},
    ".jpg": "image/jpeg",
    ".svg": "image/svg+xml",
    ".3gp": "audio/3gpp",
    ".m4a": "audio/mp4",
    ".mp3": "audio/mpeg",
    ".mkv": "video/x-matroska",
    ".mov": "video/quicktime",
    ".ogv": "video/ogg",
    ".pdf": "application/pdf",
    **dict.fromkeys((".docx", ".gz", ".pptx", ".xlsx", ".zip"), "application/octet-stream"),
}
TEXT = "text/plain; charset=utf-8"

_MAX_ICON_PIXELS = 64
_ROOT_TAG = re.compile(rb"<svg(\s[^>]{0,5000})")
_SIZE = re.compile(rb"""\s(width|height|viewBox)\s*=\s*["']([-\w .,%]{1,100})["']""")


def media_type(path: str) -> str:
    return MEDIA_TYPES.get(posixpath.splitext(path)[1].lower(), TEXT)


def is_icon(drawing: bytes) -> bool:
    """Whether an SVG is no wider than a few letters, or does not say how wide it is."""
    sizes = _sizes(drawing)
    box = sizes.get(b"viewBox", b"").replace(b",", b" ").split()
    for width in (sizes.get(b"width", b""), *box[2:3]):
        if pixels := re.fullmatch(rb"(\d+)(?:\.\d*)?(?:px|pt)?", width):
            return int(pixels[1]) <= _MAX_ICON_PIXELS
    return True


def _sizes(drawing: bytes) -> dict[bytes, bytes]:
    root = _ROOT_TAG.search(drawing)
    return dict(_SIZE.findall(root[1])) if root else {}


def inert_svg(drawing: bytes) -> bytes:
    """`drawing` as the one image in an SVG of its size. Inside an image a browser runs and fetches nothing.

    A static host sends no CSP, so without this an SVG opened in a tab of its own could run script on the site.
    """
    sizes = _sizes(drawing)
    box = sizes.get(b"viewBox", b"").replace(b",", b" ").split()
    if len(box) == 4:
        sizes[b"viewBox"] = b" ".join([b"0", b"0", *box[2:]])
    attributes = b"".join(b' %s="%s"' % size for size in sizes.items())
    image = b'<image width="100%%" height="100%%" href="data:image/svg+xml;base64,%s"/>' % b64encode(drawing)
    return b'<svg xmlns="http://www.w3.org/2000/svg"%s>%s</svg>' % (attributes, image)
