"""What the author's markup may refer to: pictures on WeChat's hosts, and parts of its own drawings."""

import re

from ...domain.image_address import IMAGE_HOSTS, SAVED, image_address
from ..body.pictures import MAX_ADDRESS_CHARS

ID = re.compile(r"[\w.-]{1,100}", re.ASCII)


def picture_address(raw: str) -> str | None:
    """Return the address of a picture that WeChat serves or that came with a saved page, and None for any other."""
    address = image_address(raw) or ""
    allowed = address.startswith(SAVED) or address.removeprefix("https://").partition("/")[0] in IMAGE_HOSTS
    return address if allowed and len(address) <= MAX_ADDRESS_CHARS else None
