"""The address guard: a name that resolves into this machine or its network is not dialled."""

import ipaddress

from ...core.domain.errors import UnsafeTarget

# Clash, Surge and sing-box answer DNS with addresses from these ranges, and route them to the real host.
FAKE_IP_RANGES = (ipaddress.ip_network("198.18.0.0/15"), ipaddress.ip_network("fdfe:dcba:9876::/64"))
_NAT64 = ipaddress.ip_network("64:ff9b::/96")


def require_public(host: str, addresses: list[str]) -> None:
    if refused := next((address for address in addresses if not _is_public(address)), None):
        raise UnsafeTarget(
            f"{host} resolves to {refused}, which is not a public address. Check your DNS, hosts file and proxy."
        )


def _is_public(text: str) -> bool:
    address = ipaddress.ip_address(text)
    if isinstance(address, ipaddress.IPv6Address):  # it may carry an IPv4 address, which is then what gets dialled
        carried = ipaddress.IPv4Address(int(address) & 0xFFFFFFFF) if address in _NAT64 else None
        address = address.ipv4_mapped or address.sixtofour or carried or address
        if isinstance(address, ipaddress.IPv6Address) and (address.is_site_local or address.is_reserved):
            return False
    return any(address in network for network in FAKE_IP_RANGES) or (address.is_global and not address.is_multicast)
