"""Choose the proxy for an address, from the variables as users have them or from the system's settings."""

import ipaddress
import urllib.request
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from ...core.domain.errors import InvalidSettings
from ...core.domain.messages import tr

_PORTS = {"http": 80, "https": 443, "socks5": 1080}
_SPELLINGS = {"socks": "socks5", "socks5h": "socks5"}


@dataclass(frozen=True, slots=True)
class Proxy:
    address: str
    login: tuple[str, str] | None = field(repr=False)


def proxy_for(url: str) -> Proxy | None:
    target = urlsplit(url)
    host, stated = target.hostname or "", _stated(target.scheme).strip(" \"'")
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
        message = tr(
            "The proxy in HTTPS_PROXY, ALL_PROXY or the system's settings must be an http://, https:// or socks5:// "
            "address."
        )
        raise InvalidSettings(message) from None
    login = (unquote(parts.username), unquote(parts.password or "")) if parts.username else None
    return Proxy(f"{scheme}://{f'[{name}]' if ':' in name else name}:{port}", login)


def _stated(scheme: str) -> str:
    """Return the configured proxy. A system's SOCKS proxy is read as SOCKS5, which all common clients speak.

    macOS gives `{"socks": "http://host:1080"}`, and Windows `{"socks": "socks://…", "https": "socks4://host:1080"}`.
    """
    proxies = urllib.request.getproxies()
    stated = proxies.get(scheme) or proxies.get("all") or ""
    if (socks := proxies.get("socks")) and (not stated or stated.startswith("socks4://")):
        return f"socks5://{socks.split('://')[-1]}"
    return stated


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
