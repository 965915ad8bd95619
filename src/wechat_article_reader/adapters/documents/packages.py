"""What Word and EPUB files share: each is a ZIP of XML."""

from importlib.resources import files
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
_NOT_PACKED = ("mimetype", ".png", ".jpg", ".jpeg")


def add(package: ZipFile, name: str, content: str | bytes) -> None:
    """The entry has no date, so that the same article gives the same file."""
    entry = ZipInfo(name)
    entry.external_attr = 0o644 << 16
    package.writestr(entry, content, ZIP_STORED if name.endswith(_NOT_PACKED) else ZIP_DEFLATED)


def resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
