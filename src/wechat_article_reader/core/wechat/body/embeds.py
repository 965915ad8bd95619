"""Cards and players, whose words are in attributes: each becomes one line with its title and link."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest
from typing import Literal
from urllib.parse import quote, unquote

from ...domain.document import LABEL, Run
from ...domain.messages import tr
from ...domain.text import one_line
from ..page.attributes import link_target
from ..page.script_data import unescape_entities
from .styles import Attributes

MediaKind = Literal["audio", "video"]


@dataclass(frozen=True, slots=True)
class Embed:
    name: str
    label: str
    titles: tuple[str, ...] = ()
    """The attributes that hold its words, in reading order."""
    links: tuple[tuple[str, str], ...] = ()
    """An attribute and the address that its value goes into. The first that gives a link is used."""
    separator: str = " · "


@dataclass(frozen=True, slots=True)
class MediaCard:
    """The card of an audio or video file that the account itself has uploaded."""

    kind: MediaKind
    id: str
    title: str
    url: str
    """For audio the file. For video only WeChat's player: the page's scripts have the file's address."""


_PLAYER = "https://mp.weixin.qq.com/mp/readtemplate?t=pages/video_player_tmpl&action=mpvideo&auto=0&vid={}"
_PROFILE = "https://mp.weixin.qq.com/mp/profile_ext?action=home&__biz={}"
_VOICE = "https://res.wx.qq.com/voice/getvoice?mediaid={}"

VIDEO = Embed(tr("video"), "视频", ("data-title", "title"), (("data-mpvid", _PLAYER), ("data-src", ""), ("src", "")))
_AUDIO = Embed(tr("audio"), "音频", ("name", "title", "author"), (("voice_encode_fileid", _VOICE), ("src", "")))
_CHANNEL = Embed(tr("channel"), "视频号", ("data-nickname", "data-desc", "data-intro"), (("data-url", ""),))
_MUSIC = Embed(tr("music"), "音乐", ("music_name", "singer"), (("audiourl", ""),), separator=" ")
_PROGRAM = Embed(tr("mini-program"), "小程序", ("data-miniprogram-title", "data-miniprogram-nickname"))
_ACCOUNT = Embed(tr("account"), "公众号", ("data-nickname", "data-signature"), (("data-id", _PROFILE),))
_PRODUCT = Embed(tr("product"), "商品", ("data-title",))
_VOTE = Embed(tr("vote"), "投票")
_PLACE = Embed(tr("place"), "位置", ("data-name", "data-address"))
UNKNOWN_CARD = Embed(
    tr("other"), "卡片", ("data-title", "data-name", "data-nickname", "title"), (("data-src", ""), ("src", ""))
)

_BY_TAG = {
    "mp-common-mpaudio": _AUDIO, "mpvoice": _AUDIO, "audio": _AUDIO,
    "video": VIDEO, "mp-common-video": VIDEO,
    "mp-common-videosnap": _CHANNEL, "mpvideosnap": _CHANNEL,
    "qqmusic": _MUSIC, "mp-common-qqmusic": _MUSIC, "mp-common-clmusic": _MUSIC,
    "mp-common-miniprogram": _PROGRAM, "mp-miniprogram": _PROGRAM,
    "mp-common-profile": _ACCOUNT, "mpprofile": _ACCOUNT,
    "mp-common-product": _PRODUCT, "mpcps": _PRODUCT,
    "mp-common-redpacket": Embed(tr("red packet"), "红包封面", ("data-name",)),
    "mp-common-sticker": Embed(tr("sticker"), "表情", (), (("data-emoji_url", ""),)),
    "mp-common-poi": _PLACE, "mppoi": _PLACE,
    "mp-common-vote": _VOTE,
}  # fmt: skip
# In a browser's copy a player is no longer an iframe, but keeps its class.
_BY_CLASS = {"video_iframe": VIDEO, "vote_iframe": _VOTE}
# What a browser draws beside a card repeats the card.
PLAYER_FURNITURE = frozenset({"qqmusic_area", "js_audio_frame", "js_img_placeholder_wrp"})
# By a card's label: its kind, and how the link of one that is the account's own gives the id.
_OWN_MEDIA: dict[str, tuple[MediaKind, str]] = {
    _AUDIO.label: ("audio", r"https?://res\.wx\.qq\.com/voice/getvoice\?(?:.*&)?mediaid=([^&#]+)"),
    VIDEO.label: ("video", r"https?://mp\.weixin\.qq\.com/.*[?&]vid=(wxv_\w+)"),
}


def embed_kind(tag: str, classes: str) -> Embed | None:
    kind = _BY_TAG.get(tag) or next((_BY_CLASS[name] for name in classes.split() if name in _BY_CLASS), None)
    return kind or (UNKNOWN_CARD if tag == "iframe" or tag.startswith("mp-common-") else None)


def embed_runs(kind: Embed, attributes: Attributes) -> list[Run]:
    if kind is _VOTE and (poll := _poll(attributes.get("data-votesubject") or "")):
        return poll
    words = (_words(attributes.get(name)) for name in kind.titles)
    title = kind.separator.join(dict.fromkeys(filter(None, words)))
    addresses = (
        link_target(template.format(quote(value, safe="=")) if template else value)
        for name, template in kind.links
        if (value := attributes.get(name))
    )
    # A channel's `stodownload` address is its cover picture, not the video.
    return labelled(kind.label, title, next((url for url in addresses if url and "/stodownload" not in url), None))


def labelled(label: str, title: str, link: str | None) -> list[Run]:
    return [Run(f"【{label}】", LABEL), Run(title, 0, link)] if title else [Run(f"【{label}】", LABEL, link)]


def program_mark(attributes: Attributes) -> Run | None:
    """Return the words that follow a link which opens a mini-program, since such a link has no address.

    `<a data-miniprogram-nickname="报名" href="">点这里</a>` gives `点这里【小程序：报名】`.
    """
    name = _words(attributes.get("data-miniprogram-nickname"))
    return Run(f"【{_PROGRAM.label}：{name}】", LABEL) if name else None


def media_cards(runs: Sequence[Run]) -> Iterator[MediaCard]:
    """Yield the account's own audio and video among runs that `embed_runs` made."""
    for run, following in zip_longest(runs, runs[1:], fillvalue=Run("")):
        if run.marks & LABEL and (label := run.text.strip("【】")) in _OWN_MEDIA:
            (kind, pattern), linked = _OWN_MEDIA[label], run if run.link else following
            if found := re.match(pattern, linked.link or ""):
                yield MediaCard(kind, unquote(found[1]), label if linked is run else linked.text, found.string)


def _words(value: str | None) -> str:
    """Return an attribute's text. Some cards write it as an address would: `data-name="%E6%B2%B3%E7%95%94"`."""
    text = unescape_entities(value or "")
    if "%" in text and text.isascii() and " " not in text:
        with suppress(UnicodeDecodeError):
            text = unquote(text, errors="strict")
    return one_line(text.replace("\\n", " "))


def _poll(subjects: str) -> list[Run]:
    """Return a line for each question and option of `[{"title": "…", "options": [{"name": "…", "cnt": 3}]}]`.

    The counts are left out: each vote would make a new revision.
    """
    runs: list[Run] = []
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        for subject in json.loads(subjects):
            runs += [Run("\n"), *labelled(_VOTE.label, _words(str(subject["title"])), None)]
            for option in subject["options"]:
                runs += [Run("\n"), Run("○ ", LABEL), Run(_words(str(option["name"])) or "…")]
    return runs[1:]
