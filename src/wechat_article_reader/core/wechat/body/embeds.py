"""Cards and players, whose words are in attributes: each becomes one line with its title and link."""

from dataclasses import dataclass
from urllib.parse import quote

from ...domain.document import LABEL, Run
from ...domain.messages import tr
from ...domain.text import one_line
from ..page.attributes import link_target
from ..page.script_data import unescape_entities
from .styles import Attributes


@dataclass(frozen=True, slots=True)
class Embed:
    name: str
    label: str
    titles: tuple[str, ...] = ()
    """The attributes that hold its words, in reading order."""
    links: tuple[tuple[str, str], ...] = ()
    """An attribute and the address that its value goes into. The first that gives a link is used."""
    separator: str = " · "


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
    "mp-common-poi": Embed(tr("place"), "位置", ("data-name", "data-address")),
    "mp-common-vote": _VOTE,
}  # fmt: skip
# In a browser's copy a player is no longer an iframe, but keeps its class.
_BY_CLASS = {"video_iframe": VIDEO, "vote_iframe": _VOTE}
# What a browser draws beside a card repeats the card.
PLAYER_FURNITURE = frozenset({"qqmusic_area", "js_audio_frame", "js_img_placeholder_wrp"})


def embed_kind(tag: str, classes: str) -> Embed | None:
    kind = _BY_TAG.get(tag) or next((_BY_CLASS[name] for name in classes.split() if name in _BY_CLASS), None)
    return kind or (UNKNOWN_CARD if tag == "iframe" or tag.startswith("mp-common-") else None)


def embed_runs(kind: Embed, attributes: Attributes) -> list[Run]:
    words = (one_line(unescape_entities(attributes.get(name) or "").replace("\\n", " ")) for name in kind.titles)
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
