"""Where the account's own videos can be downloaded. Only the page's scripts say so, in addresses that expire."""

from typing import Any

from ...domain.link import MAX_LINK_CHARS
from ...domain.snapshot import Video
from .fields import Fields
from .script_data import text_of, unescape_entities

# 10002 and 10004 are H.264. 10102 and 10104 are probably H.265, which many players lack.
_RARE_CODEC = "101"


def videos_of(fields: Fields, post_video: str | None) -> tuple[Video, ...]:
    """Return the best rendition of each video. `post_video` is the id of the one that a video post shows."""
    entries = [
        *fields.literal("var videoPageInfos"),
        *_listed(fields.data("video_page_infos")),
        *_listed(fields.data("video_page_info")),
    ]
    if post_video:
        renditions = fields.literal("window.__mpVideoTransInfo")
        entries.append({"video_id": post_video.encode(), "mp_video_trans_info": renditions})
    found: dict[str, Video] = {}
    for video in filter(None, map(_video, _listed(entries))):
        found.setdefault(video[0], video)
    return tuple(found.values())


def _video(entry: dict[str, Any]) -> Video | None:
    """Read `{video_id: 'wxv_1', mp_video_trans_info: [{format_id: '10002' * 1, url: ('http://…'), width: …}]}`."""
    video_id = text_of(entry.get("video_id"))
    if _number(entry, "is_mp_video_delete") or _number(entry, "is_mp_video_forbid"):
        return video_id, "", 0
    renditions = [each for each in _listed(entry.get("mp_video_trans_info")) if 0 < len(_url(each)) <= MAX_LINK_CHARS]
    best = max(renditions, key=_quality, default=None)
    return (video_id, _url(best), _number(best, "filesize")) if best else None


def _quality(rendition: dict[str, Any]) -> tuple[bool, int, int]:
    plays_anywhere = not text_of(rendition.get("format_id")).startswith(_RARE_CODEC)
    return plays_anywhere, _number(rendition, "width") * _number(rendition, "height"), _number(rendition, "filesize")


def _url(rendition: dict[str, Any]) -> str:
    return unescape_entities(text_of(rendition.get("url")))


def _number(entry: dict[str, Any], key: str) -> int:
    digits = text_of(entry.get(key))[:15]
    return int(digits) if digits.isdecimal() else 0


def _listed(value: object) -> list[dict[str, Any]]:
    return [each for each in (value if isinstance(value, list) else [value]) if isinstance(each, dict)]
