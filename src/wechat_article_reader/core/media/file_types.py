"""Tell audio and video by their first bytes. WeChat's hosts may send an error page with status 200."""

import re

from ..wechat.body.embeds import MediaKind

HEAD_BYTES = 12

_MPEG_4 = rb".{4}ftyp"
_SIGNATURES: dict[MediaKind, dict[str, bytes]] = {
    "audio": {
        "mp3": rb"ID3|\xff[\xe2-\xe7\xf2-\xf7\xfa-\xfd]",  # `\xff\xfe` is left out: it also opens UTF-16 text
        "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
        "m4a": _MPEG_4,
        "wav": rb"RIFF.{4}WAVE",
        "ogg": rb"OggS",
        "flac": rb"fLaC",
        "amr": rb"#!AMR",
        "wma": rb"\x30\x26\xb2\x75",
    },
    "video": {"mp4": _MPEG_4, "webm": rb"\x1a\x45\xdf\xa3"},
}


def suffix_of(kind: MediaKind, head: bytes) -> str | None:
    """Return the suffix for a file that starts so, or None if it is not of that kind."""
    return next((name for name, start in _SIGNATURES[kind].items() if re.match(start, head, re.DOTALL)), None)
