"""The address guard: an address in this machine or its network is never dialled."""

import ipaddress

from ...core.domain.errors import UnsafeTarget
from ...core.domain.messages import tr

# Clash, Surge and sing-box answer DNS with addresses from these ranges, and route them to the real host.
FAKE_IP_RANGES = (ipaddress.ip_network("198.18.0.0/15"), ipaddress.ip_network("fdfe:dcba:9876::/64"))
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def public_among(host: str, addresses: list[str]) -> list[str]:
    """Return the public addresses. Others are skipped: beside `198.18.0.7`, sing-box also answers `fc00::7`."""
    if public := [address for address in addresses if _is_public(address)]:
        return public
    raise UnsafeTarget(
        tr(
            "{host} resolves to {addresses}, which is not a public address. Check your DNS, hosts file and proxy.",
            host=host,
            addresses=", ".join(addresses),
        )
    )


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):  # it may carry an IPv4 address, which is then what gets dialled
        carried = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or carried or address
        if isinstance(address, ipaddress.IPv6Address) and (address.is_site_local or address.is_reserved):
            return False
    return any(address in network for network in FAKE_IP_RANGES) or (address.is_global and not address.is_multicast)
