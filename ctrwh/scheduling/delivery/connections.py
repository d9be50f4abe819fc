"""Connection rules and error descriptions that SMTP and HTTP share."""

import ipaddress
import ssl

from ctrwh.scheduling.delivery.errors import ChannelUnavailableError


def is_loopback(host: str) -> bool:
    """Return whether `host` is this machine, the only one that may be reached without encryption."""
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"


def convert_connection_error(error: BaseException) -> ChannelUnavailableError:
    """Describe the root cause of `error`. The text of a library's wrapper is left out, as it may quote the URL."""
    while not isinstance(error, ssl.SSLError | TimeoutError) and (cause := error.__cause__ or error.__context__):
        error = cause
    if isinstance(error, ssl.SSLCertVerificationError):
        return ChannelUnavailableError(
            f"the server's certificate was not accepted ({error.verify_message}). "
            "For a private certificate authority, set SSL_CERT_FILE."
        )
    if isinstance(error, TimeoutError):
        return ChannelUnavailableError("the connection timed out.")
    return ChannelUnavailableError(
        f"the connection failed ({getattr(error, 'strerror', None) or type(error).__name__})."
    )
