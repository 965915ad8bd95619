"""What Word and EPUB files share: each is a ZIP of XML."""

from importlib.resources import files
from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipFile, ZipInfo

DECLARATION = '<?xml version="1.0" encoding="utf-8"?>\n'
_NOT_PACKED = ("mimetype", ".png", ".jpg", ".jpeg")


def entry(name: str) -> ZipInfo:
    """Make an entry with no date, so that the same article gives the same file."""
    info = ZipInfo(name)
    info.external_attr, info.compress_type = 0o644 << 16, ZIP_STORED if name.endswith(_NOT_PACKED) else ZIP_DEFLATED
    return info


def add(package: ZipFile, name: str, content: str | bytes) -> None:
    package.writestr(entry(name), content)


def resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")
