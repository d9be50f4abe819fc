"""Turns the HTTP responses that Apprise's plugins get into typed errors.

A plugin reports only success or failure, which does not tell a rate limit from a timeout or a wrong URL. Plugins call
the module-level functions of `requests` and take no session, so `DeliveryAdapter.install` is the one way to see more.
"""

import ssl
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any
from urllib.parse import parse_qs, urlsplit

import requests
from requests.adapters import BaseAdapter, HTTPAdapter

from ctrwh.scheduling.delivery.connections import convert_connection_error, is_loopback
from ctrwh.scheduling.delivery.errors import (
    ChannelUnavailableError,
    ContentRejectedError,
    DeliveryError,
    ServerBusyError,
    UnconfirmedDeliveryError,
)

TEMPORARY_STATUSES = {
    HTTPStatus.REQUEST_TIMEOUT,
    HTTPStatus.TOO_MANY_REQUESTS,
    HTTPStatus.INTERNAL_SERVER_ERROR,
    HTTPStatus.BAD_GATEWAY,
    HTTPStatus.SERVICE_UNAVAILABLE,
}

_installed_adapter: ContextVar[BaseAdapter | None] = ContextVar("installed_adapter", default=None)
_get_default_adapter = requests.Session.get_adapter


def _get_adapter(self: requests.Session, url: str) -> BaseAdapter:
    return _installed_adapter.get() or _get_default_adapter(self, url)


class DeliveryAdapter(HTTPAdapter):
    """Requires verified TLS for any host but this machine, and raises a `DeliveryError` for a failed request."""

    def __init__(self, timeout_seconds: float) -> None:
        super().__init__()
        self.timeout_seconds = timeout_seconds
        self.rejection: DeliveryError | None = None  # Recorded, not raised, so a plugin goes on to its other targets.

    @contextmanager
    def install(self) -> Iterator[None]:
        """Route the current thread's requests through this adapter. Other threads keep their own."""
        requests.Session.get_adapter = _get_adapter  # type: ignore[method-assign]
        token = _installed_adapter.set(self)
        try:
            yield
        finally:
            _installed_adapter.reset(token)
            self.close()

    def send(self, request: Any, *_: Any, **options: Any) -> requests.Response:
        url = urlsplit(request.url)
        if is_loopback(url.hostname or ""):
            options["proxies"] = {}
        elif url.scheme != "https":
            raise ChannelUnavailableError("the URL must use TLS (https://, jsons://), unless it is on this machine.")
        options |= {"timeout": self.timeout_seconds, "verify": options.get("verify") or True}
        try:
            response = super().send(request, **options)
            self._check_response(response)
        except UnconfirmedDeliveryError as error:
            if _is_token_request(request):
                raise ChannelUnavailableError(f"the login failed: {error}") from None
            raise
        except requests.RequestException as error:
            raise convert_connection_error(error) from None
        return response

    def build_connection_pool_key_attributes(self, *args: Any, **options: Any) -> Any:
        host_parameters, pool_options = super().build_connection_pool_key_attributes(*args, **options)
        # Unlike requests' own context, the default one reads SSL_CERT_FILE and the system's certificate store.
        return host_parameters, {**pool_options, "ssl_context": ssl.create_default_context()}

    def get_connection_with_tls_context(self, *args: Any, **options: Any) -> Any:
        pool: Any = super().get_connection_with_tls_context(*args, **options)
        pool.ConnectionCls = type("Connection", (_ResponseTimeoutMixin, type(pool).ConnectionCls), {})
        return pool

    def _check_response(self, response: requests.Response) -> None:
        status = response.status_code
        description = f"the server responded with HTTP status {status}."
        try:
            _ = response.content
        except requests.RequestException:
            if status < HTTPStatus.MULTIPLE_CHOICES:
                raise UnconfirmedDeliveryError("the server's response was incomplete.") from None
        if status in TEMPORARY_STATUSES:
            retry_after = response.headers.get("Retry-After", "")
            raise ServerBusyError(description, _parse_retry_after(retry_after))
        if status == HTTPStatus.GATEWAY_TIMEOUT:
            raise UnconfirmedDeliveryError(description)
        if status == HTTPStatus.CONTENT_TOO_LARGE:
            raise ContentRejectedError(description)
        if status >= HTTPStatus.MULTIPLE_CHOICES:
            self.rejection = DeliveryError(f"{description} If that lasts, check the URL.")


class _ResponseTimeoutMixin:
    """Tells a timeout after the whole request was sent from one in the TLS handshake. urllib3 gives both one type."""

    timeout: float

    def getresponse(self) -> Any:
        try:
            return super().getresponse()  # type: ignore[misc]
        except TimeoutError:
            raise UnconfirmedDeliveryError(f"the server did not respond in {self.timeout:g} s.") from None


def _is_token_request(request: requests.PreparedRequest) -> bool:
    """Return whether `request` asks for an OAuth 2 access token, and so carries no message."""
    is_form = request.headers.get("Content-Type") == "application/x-www-form-urlencoded"
    return is_form and isinstance(request.body, str) and "grant_type" in parse_qs(request.body)


def _parse_retry_after(header: str) -> float | None:
    """Return the seconds in a Retry-After `header`, which holds a number or a date."""
    with suppress(ValueError):
        return max(0.0, float(header))
    with suppress(ValueError):
        return max(0.0, parsedate_to_datetime(header).timestamp() - time.time())
    return None
