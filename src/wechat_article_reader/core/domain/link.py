"""Article and album links as people paste them, reduced to the address to request and the identity that it states."""

import re
import uuid
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote, unquote

from .errors import InvalidUrl
from .messages import tr
from .text import quoted

HOST = "mp.weixin.qq.com"
CHALLENGE_PATH = "/mp/wappoc_appmsgcaptcha"
ALBUM_PATH = "/mp/appmsgalbum"
COLLECTION_PATH = "/mp/homepage"
# These parameters carry the login of whoever copied the link.
SECRETS = ("key", "pass_ticket", "uin", "exportkey", "poc_token", "appmsg_token")
MAX_LINK_CHARS = 2_000
IS_AN_ALBUM = tr("This is an album (合集) or a collection, not one article.")
_CUT_OFF = tr(
    'The link is incomplete. Copy it again whole. In a command, put it in quotes, or it is cut at its first "&".'
)

# Never change this: every stored id derives from it.
_NAMESPACE = uuid.UUID("6f1d2c0e-7b54-5a39-9c1e-3d8a4b7e52f6")
_LONG = ("__biz", "mid", "idx", "sn", "chksm", "scene")
_TEMPORARY = ("src", "timestamp", "ver", "signature")
_OLD_NAMES = {"appmsgid": "mid", "itemidx": "idx", "sign": "sn"}
# The first line matches WeChat's address, also after a list's number: `4.mp.weixin.qq.com/s/x`. The second matches
# any other site's, so that a WeChat address inside it is passed over: `example.com/?to=mp.weixin.qq.com/s/x`.
_ADDRESS = re.compile(
    r"(?:(?<!\w)\d++\.)?((?:https?://|(?<!\w))mp\.weixin\.qq\.com(?::443|:80)?/(?:&amp;|[\w/?&=%+*~.#-])*+)"
    r"|((?:(?<![a-z])[a-z]++://|(?<![\w.-])\w[\w-]*+(?:\.[\w-]++)++[/?])(?:&amp;|[\w/?&=%+*~.#:@-])*+)",
    re.IGNORECASE | re.ASCII,
)
# The start of a WeChat link that follows another with nothing between them.
_GLUED = re.compile(r"(?<=[\w.-])(?=https?://mp\.)", re.IGNORECASE | re.ASCII)
# How Markdown, JSON, scripts and HTML write a link's characters, and what each stands for.
_ESCAPES = (
    (re.compile(r"(?<!\\)\\++(?=[_&?=~*/-])"), ""),
    (re.compile(r"(?<!\\)\\++(?:u00|x)26"), "&"),
    (re.compile(r"(?<!\\)\\++(?:u00|x)3[dD]"), "="),
    (re.compile(r"(?<!\\)\\++(?:u00|x)2[fF]"), "/"),
    (re.compile(r"&(?:amp;)*+#(?:0*+38|[xX]0*+26);"), "&"),
    # HTML reads `&times` as `×`.
    (re.compile(r"(?:×|%[cC]3%97|&(?:amp;)?(?:times|#215|#[xX][dD]7);)tamp="), "&timestamp="),
)
# Other sites send their links through a page of their own: `link.example.com/?target=https%3A//mp.weixin.qq.com/s/x`.
_TARGET = re.compile(r"[?&;]target=((?:https?(?::|%3A|%253A)(?:/|%2F|%252F){2})?mp\.weixin\.qq\.com.*)", re.IGNORECASE)
# A browser takes the bracket or the words after a link for a part of it: `/s/x%EF%BC%89`.
_STUCK_ON = re.compile(r"(?:%[89a-f][0-9a-f]|%2[0279c]|%0[9ad]|%5d|%3e).*", re.IGNORECASE)
# An id has 22 characters. A `~`, `_` or `-` after those belongs to the sentence around the link.
_SHORT_PATH = re.compile(r"/s/([\w~-]{22}(?=[~_-]+$)|[\w~-]++)[~_/-]*+", re.ASCII)
_ALBUM_ID = re.compile(r"[0-9]{1,30}")


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    key: str
    """The id under which the link is looked up. For a long link it is the article's own id."""
    rank: int
    """How well the link lasts: 3 short, 2 long with its checksum, 1 long without, 0 temporary."""
    states_identity: bool = False


@dataclass(frozen=True, slots=True)
class AlbumLink:
    biz: str
    """The account. It may be empty: WeChat finds an album by its id alone."""
    id: str

    @property
    def url(self) -> str:
        return f"https://{HOST}{ALBUM_PATH}?__biz={quote(self.biz, safe='=')}&action=getalbum&album_id={self.id}"


@dataclass(frozen=True, slots=True)
class CollectionLink(AlbumLink):
    """A list of articles under tabs. `hid` numbers it only within its account, so its `id` has both."""

    hid: str
    sn: str

    @classmethod
    def of(cls, biz: str, hid: str, sn: str) -> Self:
        return cls(biz, f"{biz}:{hid}", hid, sn)

    @property
    def url(self) -> str:
        address = f"https://{HOST}{COLLECTION_PATH}?__biz={quote(self.biz, safe='=')}&hid={self.hid}"
        return f"{address}&sn={quote(self.sn, safe='')}" if self.sn else address


def derive_id(name: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, name))


def identity_id(biz: str, mid: str, idx: str) -> str:
    return derive_id(f"{unquote(biz)}:{mid}:{idx}")


def find_links(text: str) -> list[str]:
    """Return each address on WeChat's host in a text, in order. No other site is contacted."""
    return [own.rstrip(".?*") for own, _ in _addresses(text) if own]


def count_other_links(text: str) -> int:
    """Count the web links in a text that lead to other sites."""
    return sum(not own and other.lower().startswith(("http://", "https://")) for own, other in _addresses(text))


def parse_link(text: str) -> Link:
    """Return the one article link in a piece of pasted text."""
    links = {link.key: link for link in map(_read, find_links(text))}
    if not links:
        raise InvalidUrl(
            tr(
                "{text} holds no link to {host}. Copy the article's link in WeChat and paste it.",
                text=quoted(text),
                host=HOST,
            )
        )
    if len(links) > 1:
        message = tr("The text holds {count} different links. Give one at a time.", count=len(links))
        raise InvalidUrl(message, {"links": len(links)})
    return links.popitem()[1]


def link_or_none(text: str) -> Link | None:
    try:
        return parse_link(text)
    except InvalidUrl:
        return None


def album_link(text: str) -> AlbumLink | None:
    """Return the album that a piece of pasted text links to, if it links to nothing else."""
    albums = [_album(*_parts(address)) for address in find_links(text)]
    return albums[0] if len({album and album.id for album in albums}) == 1 else None


def without_secrets(url: str) -> str:
    """Return a WeChat address without the login values that a browser adds to it."""
    address, mark, fragment = url.partition("#")
    base, _, query = address.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair.removeprefix("amp;").partition("=")[0] not in SECRETS)
    return base + ("?" if kept else "") + kept + mark + fragment


def _addresses(text: str) -> list[tuple[str, str]]:
    """Return a pair for each address in a text: the WeChat address that it is or wraps, and the other site's."""
    return [(own or _wrapped(other), other) for own, other in _ADDRESS.findall(_GLUED.sub(" ", _unescaped(text)))]


def _unescaped(text: str) -> str:
    for escape, character in _ESCAPES:
        text = escape.sub(character, text)
    return text


def _wrapped(address: str) -> str:
    if not (target := _TARGET.search(address)):
        return ""
    # Where the link's own `?` is written plainly, all that follows is its query.
    link = target[1] if "?" in target[1].partition("&")[0] else target[1].partition("&")[0]
    for _ in range(2):  # some sites encode it twice
        start, mark, query = link.partition("?")
        link = unquote(start) + mark + query
    return own[1] or "" if (own := _ADDRESS.match(_unescaped(link))) else ""


def _parts(address: str) -> tuple[str, dict[str, str]]:
    """Return the path and the query's values. A verification page stands for the page that it leads to."""
    path, _, query = address[address.lower().index(HOST) :].partition("#")[0].partition("?")
    path = _STUCK_ON.sub("", path[path.index("/") :])
    # Not html.unescape, which reads `&timestamp` as `×tamp`; not parse_qs, which reads base64's `+` as a space.
    pairs = (pair.partition("=") for pair in re.split("&(?:amp;)*", query.rstrip("~")))
    values = {
        _OLD_NAMES.get(name, name): unquote(kept) for name, _, value in pairs if (kept := _STUCK_ON.sub("", value))
    }
    target = values.get("target_url", "")
    if path == CHALLENGE_PATH and (found := find_links(target)) and CHALLENGE_PATH not in found[0]:
        return _parts(found[0])
    return path, values


def _album(path: str, values: dict[str, str]) -> AlbumLink | None:
    path, biz = path.rstrip("/"), values.get("__biz", "")
    if path == ALBUM_PATH and (number := _ALBUM_ID.match(values.get("album_id", ""))):
        album = AlbumLink(biz, number[0])
    elif path == COLLECTION_PATH and biz and (number := _ALBUM_ID.match(values.get("hid", ""))):
        album = CollectionLink.of(biz, number[0], values.get("sn", ""))
    else:
        return None
    return album if len(album.url) <= MAX_LINK_CHARS else None


def _read(address: str) -> Link:
    path, values = _parts(address)
    if album := _album(path, values):
        raise InvalidUrl(IS_AN_ALBUM, {"album": album.url})
    link = _from_parts(path, values)
    if len(link.url) > MAX_LINK_CHARS:
        raise InvalidUrl(
            tr("The link is longer than {limit:,} characters, which no article link is.", limit=MAX_LINK_CHARS)
        )
    return link


def _from_parts(path: str, values: dict[str, str]) -> Link:
    if short := _SHORT_PATH.fullmatch(path):
        name = short[1].replace("~", "_")
        return Link(f"https://{HOST}/s/{name}", derive_id(f"link:{name}"), rank=3)
    if path in (ALBUM_PATH, COLLECTION_PATH):
        raise InvalidUrl(_CUT_OFF)
    if path not in ("/s", "/s/", "/mp/appmsg/show"):
        raise InvalidUrl(
            tr(
                "{address} is not an article's address. Open one article and copy its link.",
                address=quoted(HOST + path),
            )
        )
    if "tempkey" in values and "__biz" in values:
        return _temporary(values, ("__biz", "tempkey", "chksm"))
    if all(name in values for name in _LONG[:3]):
        key = identity_id(values["__biz"], values["mid"], values["idx"])
        return Link(_address(values, _LONG), key, rank=2 if "chksm" in values else 1, states_identity=True)
    if "signature" in values:
        return _temporary(values, _TEMPORARY)
    raise InvalidUrl(_CUT_OFF)


def _temporary(values: dict[str, str], names: tuple[str, ...]) -> Link:
    url = _address(values, names)
    return Link(url, derive_id(f"link:{url}"), rank=0)


def _address(values: dict[str, str], names: tuple[str, ...]) -> str:
    query = "&".join(f"{name}={quote(values[name], safe='=*')}" for name in names if name in values)
    return f"https://{HOST}/s?{query}"
