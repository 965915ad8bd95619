"""Article links as people paste them, reduced to the address to request and the identity that it states."""

import re
import uuid
from dataclasses import dataclass
from urllib.parse import quote, unquote

from .errors import InvalidUrl
from .text import quoted

HOST = "mp.weixin.qq.com"
CHALLENGE_PATH = "/mp/wappoc_appmsgcaptcha"
# These parameters carry the login of whoever copied the link.
SECRETS = ("key", "pass_ticket", "uin", "exportkey", "poc_token")
MAX_LINK_CHARS = 2_000

# Never change this: every stored id derives from it.
_NAMESPACE = uuid.UUID("6f1d2c0e-7b54-5a39-9c1e-3d8a4b7e52f6")
_LONG = ("__biz", "mid", "idx", "sn", "chksm", "scene")
_TEMPORARY = ("src", "timestamp", "ver", "signature")
_OLD_NAMES = {"appmsgid": "mid", "itemidx": "idx", "sign": "sn"}
# WeChat's address, perhaps after a list's number, or else another site's: that is matched to skip what it holds.
_ADDRESS = re.compile(
    r"(?:(?<!\w)\d++\.)?((?:https?://|(?<!\w))mp\.weixin\.qq\.com(?::443|:80)?/(?:&amp;|[\w/?&=%+*~.#-])*+)"
    r"|(?:(?<![a-z])[a-z]++://|(?<![\w.-])\w[\w-]*+(?:\.[\w-]++)++[/?])[\w/?&=%+*~.#:@-]*+",
    re.IGNORECASE | re.ASCII,
)
# The start of a WeChat link that follows another with nothing between them.
_GLUED = re.compile(r"(?<=[\w.-])(?=https?://mp\.)", re.IGNORECASE | re.ASCII)
_MARKDOWN_ESCAPE = re.compile(r"\\(?=[_&?=~*-])")
# An id has 22 characters. A `~`, `_` or `-` after those belongs to the sentence around the link.
_SHORT_PATH = re.compile(r"/s/([\w~-]{22}(?=[~_-]+$)|[\w~-]++)[~_/-]*+", re.ASCII)


@dataclass(frozen=True, slots=True)
class Link:
    url: str
    key: str
    """The id under which the link is looked up. For a long link it is the article's own id."""
    rank: int
    """How well the link lasts: 3 short, 2 long with its checksum, 1 long without, 0 temporary."""
    states_identity: bool = False


def derive_id(name: str) -> str:
    return str(uuid.uuid5(_NAMESPACE, name))


def identity_id(biz: str, mid: str, idx: str) -> str:
    return derive_id(f"{unquote(biz)}:{mid}:{idx}")


def find_links(text: str) -> list[str]:
    """Each stretch of a text that is an address on WeChat's host, in order."""
    text = _GLUED.sub(" ", _MARKDOWN_ESCAPE.sub("", text))
    return [found.rstrip(".?*") for found in _ADDRESS.findall(text) if found]


def parse_link(text: str) -> Link:
    """The one article link in a piece of pasted text."""
    links = {link.key: link for link in map(_read, find_links(text))}
    if not links:
        raise InvalidUrl(f"{quoted(text)} holds no link to {HOST}. Copy the article's link in WeChat and paste it.")
    if len(links) > 1:
        raise InvalidUrl(f"The text holds {len(links)} different links. Give one at a time, or use `batch`.")
    return links.popitem()[1]


def link_or_none(text: str) -> Link | None:
    try:
        return parse_link(text)
    except InvalidUrl:
        return None


def without_secrets(url: str) -> str:
    """A WeChat address without the login values that a browser adds to it."""
    address, mark, fragment = url.partition("#")
    base, _, query = address.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair.removeprefix("amp;").partition("=")[0] not in SECRETS)
    return base + ("?" if kept else "") + kept + mark + fragment


def _read(address: str) -> Link:
    path, _, query = address[address.lower().index(HOST) :].partition("#")[0].partition("?")
    path = path[path.index("/") :]
    # Not html.unescape, which reads `&timestamp` as `×tamp`; not parse_qs, which reads base64's `+` as a space.
    pairs = (pair.partition("=") for pair in re.split("&(?:amp;)*", query.rstrip("~")))
    values = {_OLD_NAMES.get(name, name): unquote(value) for name, _, value in pairs if value}
    if path == CHALLENGE_PATH and "target_url" in values and CHALLENGE_PATH not in values["target_url"]:
        return parse_link(values["target_url"])
    link = _from_parts(path, values)
    if len(link.url) > MAX_LINK_CHARS:
        raise InvalidUrl(f"The link is longer than {MAX_LINK_CHARS:,} characters, which no article link is.")
    return link


def _from_parts(path: str, values: dict[str, str]) -> Link:
    if short := _SHORT_PATH.fullmatch(path):
        name = short[1].replace("~", "_")
        return Link(f"https://{HOST}/s/{name}", derive_id(f"link:{name}"), rank=3)
    if path not in ("/s", "/s/", "/mp/appmsg/show"):
        raise InvalidUrl(f"{quoted(HOST + path)} is not an article's address. Open one article and copy its link.")
    if "tempkey" in values and "__biz" in values:
        return _temporary(values, ("__biz", "tempkey", "chksm"))
    if all(name in values for name in _LONG[:3]):
        key = identity_id(values["__biz"], values["mid"], values["idx"])
        return Link(_address(values, _LONG), key, rank=2 if "chksm" in values else 1, states_identity=True)
    if "signature" in values:
        return _temporary(values, _TEMPORARY)
    raise InvalidUrl('The link is incomplete. A shell cuts a long link at its first "&": put the whole link in quotes.')


def _temporary(values: dict[str, str], names: tuple[str, ...]) -> Link:
    url = _address(values, names)
    return Link(url, derive_id(f"link:{url}"), rank=0)


def _address(values: dict[str, str], names: tuple[str, ...]) -> str:
    query = "&".join(f"{name}={quote(values[name], safe='=*')}" for name in names if name in values)
    return f"https://{HOST}/s?{query}"
