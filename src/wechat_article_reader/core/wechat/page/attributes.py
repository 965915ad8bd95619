"""Read the values that a page gives its attributes: addresses and sizes."""

import re

from ...domain.link import HOST, SECRETS, without_secrets
from ...domain.text import visible

# A link cannot be split, so it must fit a block beside an image's address, with each `&` written as `&amp;`.
MAX_LINK_CHARS = 1_800

_TARGET = re.compile(r"https?://[^\s/]|mailto:\S", re.IGNORECASE)
_OWN_WITH_LOGIN = re.compile(rf"https?://{re.escape(HOST)}/.*?[?&;](?:{'|'.join(SECRETS)})=")
_NUMBER = re.compile(r"[0-9]{1,6}")


def link_target(href: str | None) -> str | None:
    """Return the address if a reader could follow it. Scripts, anchors and mini-programs are no links."""
    target = visible(re.sub(r"[\t\r\n]", "", href or "")).strip()
    if target.startswith("//"):
        target = "https:" + target
    if _OWN_WITH_LOGIN.match(target):  # older releases stored some login values
        target = without_secrets(target)
    return target if _TARGET.match(target) and len(target) + 4 * target.count("&") <= MAX_LINK_CHARS else None


def pixels(value: str | None) -> int | None:
    number = _NUMBER.match(value or "")
    return int(number[0]) or None if number else None
