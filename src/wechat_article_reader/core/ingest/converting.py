"""Former names, until their last users have moved to `arrival`."""

from ..domain.document import Document
from . import arrival
from .arrival import MAX_SAVED_BYTES as MAX_SAVED_BYTES


def read_arrival(page: bytes, _: object) -> tuple[None, Document]:
    return None, arrival.read_arrival(page).content.document
