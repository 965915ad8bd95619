"""One spelling for each picture's address, so that a fetched page and a saved copy name the same picture."""

import re

IMAGE_HOSTS = frozenset({"mmbiz.qpic.cn", "mmecoa.qpic.cn", "mmbiz.qlogo.cn", "mmsns.qpic.cn", "res.wx.qq.com"})

SAVED = "saved:"
"""Opens the address of a picture that came only as bytes with a saved page. The digest of those bytes follows."""

_ADDRESS = re.compile(r"(?:https?:)?//([^/?#\s]+)([^?#]*)([^#]*)", re.IGNORECASE)
_SAVED = re.compile(SAVED + "[0-9a-f]{8,64}")
_FORMAT = re.compile(r"[?&;](wx_fmt=\w+)")


def image_address(raw: str) -> str | None:
    """The HTTPS or `SAVED` address, or None for a placeholder or a file that was not saved with its page."""
    if _SAVED.fullmatch(raw):
        return raw
    if not (found := _ADDRESS.match(raw.strip())):
        return None
    host, path, query = found[1].lower(), found[2], found[3]
    if host in IMAGE_HOSTS:
        # The other parameters record how a browser loaded the picture, and `tp=webp` transcodes it.
        kept = _FORMAT.search(query)
        query = f"?{kept[1]}" if kept else ""
    return f"https://{host}{path}{query}"
