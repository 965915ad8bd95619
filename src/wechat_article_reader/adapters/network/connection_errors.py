"""What a person is told when a connection fails."""

import ssl

import httpcore
from socksio import SOCKSError

from ...core.domain.errors import NetworkError
from ...core.domain.messages import Message, tr
from .proxy import Proxy

BREAKDOWNS = (httpcore.NetworkError, httpcore.TimeoutException, httpcore.ProtocolError, httpcore.ProxyError, SOCKSError)
# How httpcore begins its message when an HTTP or a SOCKS proxy wants a login, or another one.
_LOGIN_REFUSED = ("407", "Invalid username/password", "Requested ")


def explained(error: BaseException, host: str, proxy: Proxy | None, key: str = "") -> NetworkError:
    cause = error.args[0] if error.args else None  # httpcore wraps the socket's or the handshake's exception
    detail = cause if isinstance(cause, Message) else without_key(str(error) or type(error).__name__, key)
    if isinstance(cause, ssl.SSLCertVerificationError):
        message = tr(
            "The certificate of {host} cannot be verified ({detail}). Check this computer's clock. If a proxy or "
            "security software inspects traffic, add its certificate to those that are trusted.",
            host=host,
            detail=getattr(cause, "verify_message", detail),
        )
        return NetworkError(message, {"setting": "SSL_CERT_FILE"}, retryable=False)
    if not proxy:
        return NetworkError(
            tr("The connection to {host} failed ({detail}). Check the network.", host=host, detail=detail)
        )
    if isinstance(error, httpcore.ProxyError) and detail.startswith(_LOGIN_REFUSED):
        message = tr("The proxy {proxy} refuses the login. Check its user name and password.", proxy=proxy.address)
        return NetworkError(message, retryable=False)
    return NetworkError(
        tr(
            "The connection to {host} failed through the proxy {proxy} ({detail}). Check the proxy.",
            host=host,
            proxy=proxy.address,
            detail=detail,
        )
    )


def without_key(text: str, key: str) -> str:
    """Hide the key in a text, unless it is a dummy such as `x`, which would only spoil the words."""
    return text.replace(key, "***") if len(key) > 3 else text
