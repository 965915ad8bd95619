"""Choose the proxy for an address, from the variables as users have them or from the system's settings."""

import ipaddress
import urllib.request
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from ...core.domain.errors import InvalidSettings

_PORTS = {"http": 80, "https": 443, "socks5": 1080}
_SPELLINGS = {"socks": "socks5", "socks5h": "socks5"}


@dataclass(frozen=True, slots=True)
class Proxy:
    address: str
    login: tuple[str, str] | None = field(repr=False)


def proxy_for(url: str) -> Proxy | None:
    target, proxies = urlsplit(url), urllib.request.getproxies()
    host = target.hostname or ""
    stated = (proxies.get(target.scheme) or proxies.get("all") or proxies.get("socks") or "").strip(" \"'")
    if not stated or is_loopback(host) or urllib.request.proxy_bypass(host):
        return None
    try:
        parts = urlsplit(stated if "://" in stated else f"http://{stated}")
        scheme = _SPELLINGS.get(parts.scheme, parts.scheme)
        name, port = parts.hostname or "", parts.port or _PORTS[scheme]
        if scheme not in _PORTS or not name.encode("ascii"):
            raise ValueError
    except (ValueError, KeyError):
        # The value is not repeated: it may hold a password.
        raise InvalidSettings("HTTPS_PROXY or ALL_PROXY must be an http://, https:// or socks5:// address.") from None
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return Proxy(f"{scheme}://{f'[{name}]' if ':' in name else name}:{port}", login)


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
