"""Delivery by SMTP, for the `delivery` settings and for Apprise's mailto:// URLs."""

import mimetypes
import os
import re
import smtplib
import ssl
from collections.abc import Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.errors import HeaderParseError, InvalidHeaderDefect
from email.headerregistry import Address, HeaderRegistry
from email.message import EmailMessage
from email.utils import formatdate
from pathlib import Path
from typing import Any, Self

from ctrwh.core.settings import Settings
from ctrwh.scheduling.channels import SMTP_PASSWORD_VARIABLE, SMTP_USER_VARIABLE
from ctrwh.scheduling.delivery.connections import convert_connection_error, is_loopback
from ctrwh.scheduling.delivery.errors import (
    ChannelUnavailableError,
    ContentRejectedError,
    DeliveryError,
    ServerBusyError,
    TemporaryRefusalError,
    UnconfirmedDeliveryError,
)
from ctrwh.scheduling.state import Message

DEFAULT_PORTS = {"starttls": 587, "tls": 465, "none": 25}
DATA_TIMEOUT_SECONDS = 600.0  # For the reply to a message's data: RFC 5321, section 4.5.3.2.6.
SIZE_EXCEEDED_CODE = 552
SIZE_EXCEEDED_STATUS = re.compile(r"5\.(2\.3|3\.4)\b")  # Enhanced status codes, RFC 3463.


@dataclass
class SmtpSender:
    """Sends plain-text e-mail, and records in `Message.delivered_parts` which recipients have it."""

    host: str
    port: int
    security: str  # A key of DEFAULT_PORTS.
    user: str
    password: str = field(repr=False)
    timeout_seconds: float
    from_address: Address
    to_addresses: Sequence[Address]
    cc_addresses: Sequence[str] = ()
    bcc_addresses: Sequence[str] = ()
    reply_addresses: Sequence[str] = ()
    max_attachment_bytes: float = float("inf")

    @classmethod
    def from_settings(cls, settings: Settings) -> Self:
        delivery = settings.delivery
        if not delivery.smtp_host:
            raise DeliveryError("delivery.email_to is set but delivery.smtp_host is not. Set it in ctrwh.toml.")
        to_addresses = _parse_addresses("delivery.email_to", delivery.email_to)
        if not to_addresses:
            raise DeliveryError("delivery.email_to holds no address. Make it empty to send no e-mail.")
        from_address = (_parse_addresses("delivery.email_from", delivery.email_from) or to_addresses)[0]
        return cls(
            host=delivery.smtp_host,
            port=delivery.smtp_port or DEFAULT_PORTS[delivery.smtp_security],
            security=delivery.smtp_security,
            user=os.environ.get(SMTP_USER_VARIABLE) or from_address.addr_spec,
            password=os.environ.get(SMTP_PASSWORD_VARIABLE, ""),
            timeout_seconds=delivery.timeout_seconds,
            from_address=from_address,
            to_addresses=to_addresses,
        )

    def send(self, message: Message, lines: Sequence[str], attachments: Sequence[Path]) -> None:
        if self.security == "none" and not is_loopback(self.host):
            raise ChannelUnavailableError(
                f"{self.host} is another machine, so set delivery.smtp_security to starttls or tls (or use mailtos://)."
            )
        recipients = [*(address.addr_spec for address in self.to_addresses), *self.cc_addresses, *self.bcc_addresses]
        recipients = [address for address in recipients if address not in message.delivered_parts]
        if not recipients:
            return
        email = self.compose_email(message, lines, attachments)
        try:
            self._transmit(email, recipients, message.delivered_parts)
        except OSError as error:
            raise _convert_smtp_error(error) from None
        except ValueError as error:  # Its text may quote the password.
            raise ChannelUnavailableError(
                f"the host name or the login is malformed ({type(error).__name__})."
            ) from None

    def compose_email(self, message: Message, lines: Sequence[str], attachments: Sequence[Path]) -> EmailMessage:
        email = EmailMessage()
        email["Subject"] = " ".join(message.subject.split())
        email["From"] = self.from_address
        for header, addresses in (
            ("To", self.to_addresses),
            ("Cc", self.cc_addresses),
            ("Reply-To", self.reply_addresses),
        ):
            if addresses:
                email[header] = addresses
        email["Date"] = formatdate(localtime=True)
        email["Message-ID"] = f"<{message.id}@{self.from_address.domain}>"
        email["Auto-Submitted"] = "auto-generated"
        email.set_content("\n\n".join(lines), cte="quoted-printable")
        for path in attachments:
            main_type, subtype = (mimetypes.guess_file_type(path)[0] or "application/octet-stream").split("/")
            parameters = {"charset": "utf-8"} if main_type == "text" else {}
            email.add_attachment(path.read_bytes(), main_type, subtype, filename=path.name, params=parameters)
        return email

    def _transmit(self, email: EmailMessage, recipients: list[str], delivered_recipients: list[str]) -> None:
        context = ssl.create_default_context()
        client = (
            _TlsClient(self.host, self.port, timeout=self.timeout_seconds, context=context)
            if self.security == "tls"
            else _Client(self.host, self.port, timeout=self.timeout_seconds)
        )
        with closing(client):  # No QUIT: an error in it must not make an accepted message count as failed.
            if self.security == "starttls":
                client.starttls(context=context)
            if self.password:
                client.login(self.user, self.password)
            try:
                refusals = client.send_message(email, to_addrs=recipients)
            except UnconfirmedDeliveryError:
                delivered_recipients += client.accepted_recipients
                raise
        delivered_recipients += client.accepted_recipients
        if refusals:
            raise smtplib.SMTPRecipientsRefused(refusals)


class _Client(smtplib.SMTP):
    """Waits `DATA_TIMEOUT_SECONDS` for the reply to the data, and tells a timeout there from any other."""

    accepted_recipients: tuple[str, ...] = ()
    _is_data_sent = False

    def rcpt(self, recip: str, options: Sequence[str] = ()) -> tuple[int, bytes]:
        code, text = super().rcpt(recip, options)
        if code in (250, 251):
            self.accepted_recipients += (recip,)
        return code, text

    def send(self, s: Any) -> None:
        super().send(s)
        self._is_data_sent = isinstance(s, bytes) and s.endswith(b"\r\n.\r\n")

    def getreply(self) -> tuple[int, bytes]:
        if not (self._is_data_sent and self.sock):
            return super().getreply()
        self.sock.settimeout(DATA_TIMEOUT_SECONDS)
        try:
            return super().getreply()
        except smtplib.SMTPServerDisconnected as error:
            if isinstance(error.__context__, TimeoutError):
                raise UnconfirmedDeliveryError(
                    f"the mail server did not reply in {DATA_TIMEOUT_SECONDS:g} s."
                ) from None
            raise


class _TlsClient(_Client, smtplib.SMTP_SSL):
    pass


def _parse_addresses(setting_name: str, text: str) -> tuple[Address, ...]:
    with suppress(IndexError, AttributeError, HeaderParseError):  # How the parser fails on some malformed lists.
        header: Any = HeaderRegistry()("To", text.strip().rstrip(","))
        if not any(isinstance(defect, InvalidHeaderDefect) for defect in header.defects):
            return tuple(header.addresses)
    raise DeliveryError(f"{setting_name} is {text!r}. Write addresses as name@example.com, separated by commas.")


def _convert_smtp_error(error: OSError) -> DeliveryError:
    match error:
        case smtplib.SMTPAuthenticationError() if error.smtp_code >= 500:
            return ChannelUnavailableError(
                f"the mail server refused the login. Check {SMTP_USER_VARIABLE} and {SMTP_PASSWORD_VARIABLE}, "
                "or the mailto URL."
            )
        case smtplib.SMTPRecipientsRefused():
            codes = {address: code for address, (code, _) in error.recipients.items()}
            description = (
                f"the mail server refused {', '.join(f'{address} ({code})' for address, code in codes.items())}."
            )
            if min(codes.values()) < 500:
                return TemporaryRefusalError(description)
            return (ContentRejectedError if SIZE_EXCEEDED_CODE in codes.values() else DeliveryError)(description)
        case smtplib.SMTPResponseException():
            reply = (
                error.smtp_error.decode(errors="replace") if isinstance(error.smtp_error, bytes) else error.smtp_error
            )
            description = f"the mail server replied {error.smtp_code} {' '.join(reply.split()).rstrip('.')}."
            if 400 <= error.smtp_code < 500:
                return ServerBusyError(description)
            is_too_large = error.smtp_code == SIZE_EXCEEDED_CODE or SIZE_EXCEEDED_STATUS.match(reply)
            return (ContentRejectedError if is_too_large else DeliveryError)(description)
        case smtplib.SMTPServerDisconnected():
            return convert_connection_error(error)
        case smtplib.SMTPException():
            return ChannelUnavailableError(str(error))
    return convert_connection_error(error)
