"""Delivery through Apprise, for CTRWH_NOTIFY_URLS and CTRWH_WEBHOOK_URL."""

import html
import logging
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from email.headerregistry import Address
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from apprise import Apprise, AppriseAsset, NotifyFormat, OverflowMode
from apprise.plugins.custom_json import NotifyJSON

from ctrwh.core.hashing import compute_digest
from ctrwh.scheduling.channels import NOTIFY_URLS_VARIABLE, WEBHOOK_CHANNEL, WEBHOOK_URL_VARIABLE, Channel
from ctrwh.scheduling.delivery.errors import ContentRejectedError, DeliveryError, UnconfirmedDeliveryError
from ctrwh.scheduling.delivery.http_adapter import DeliveryAdapter
from ctrwh.scheduling.delivery.smtp import SmtpSender
from ctrwh.scheduling.state import Message

ASSET = AppriseAsset(
    app_id="ctrwh", image_url_mask="", image_url_logo="", http_redirects=False, interpret_emojis=False, async_mode=False
)
MAX_CHAT_CHARACTERS = 3500  # Slack splits a longer message.
MAX_TEAMS_CHARACTERS = 10_000  # Teams takes 28 KB, but Apprise would split a card at 1,000 characters.

# Plugins by class name. These show or store text as it is, at any length:
VERBATIM_PLUGINS = {"NotifyJSON", "NotifyForm", "NotifyXML", "NotifyOffice365"}
# These render Markdown in the title and the body, where Apprise escapes either nothing or every full stop:
MARKDOWN_PLUGINS = {
    "NotifyWorkflows",
    "NotifyDiscord",
    "NotifyGuilded",
    "NotifyFluxer",
    "NotifyMattermost",
    "NotifyRevolt",
}
# An inline Markdown character, or the marker of a heading or a list at the start of a line.
MARKDOWN_SYNTAX = re.compile(r"[\\`*_~|<>&\[\]]|^ *(?:[-+=#]|\d+[.)](?!\S))", re.MULTILINE)
# The start of a mention (@all, <!channel>, <at>), a link ([text](url), https://) or a card function ({{DATE()}}).
ACTIVE_SYNTAX = re.compile(r"(?<![^\W_])@|<|\](?=[(\[:])|:(?=//)|\{(?=\{)")


class AppriseSender:
    """Sends through one Apprise plugin, and records in `Message.delivered_parts` which of its requests succeeded."""

    def __init__(self, channel_name: str, plugin: Any, timeout_seconds: float) -> None:
        self.channel_name, self.plugin, self.timeout_seconds = channel_name, plugin, timeout_seconds
        self.plugin_name = type(plugin).__name__
        self.text_format = NotifyFormat.MARKDOWN if self.plugin_name in MARKDOWN_PLUGINS else NotifyFormat.TEXT
        self.max_attachment_bytes = float("inf") if plugin.attachment_support else 0
        if plugin.overflow_mode == OverflowMode.UPSTREAM:  # The default, under which a long message is rejected.
            plugin.overflow_mode = OverflowMode.SPLIT
        match self.plugin_name:
            case "NotifyOffice365":
                plugin.notify_format = NotifyFormat.TEXT  # Apprise's HTML has only non-breaking spaces.
                self.max_attachment_bytes = plugin.outlook_attachment_inline_max
            case "NotifyWorkflows":
                plugin.body_maxlen = MAX_TEAMS_CHARACTERS
            case "NotifySlack" | "NotifyMattermost" if plugin.mode != "bot":
                self.max_attachment_bytes = 0

    def send(self, message: Message, lines: Sequence[str], attachments: Sequence[Path]) -> None:
        title, body = self.format_text(message.subject, lines)
        tracker = _PartTracker(self.plugin, self.channel_name, message.delivered_parts)
        adapter = DeliveryAdapter(self.timeout_seconds)
        try:
            with _silence_library_logs(), adapter.install():
                is_sent = self.plugin.notify(
                    title=title, body=body, body_format=self.text_format, attach=[*map(str, attachments)] or None
                )
        except UnconfirmedDeliveryError:
            message.delivered_parts.append(tracker.current_part)
            raise
        except DeliveryError:
            raise
        except Exception as error:  # Its text may quote the URL.
            raise DeliveryError(f"Apprise failed with {type(error).__name__}. Check the URL.") from None
        if not is_sent:
            raise adapter.rejection or ContentRejectedError(f"{self.plugin.service_name} did not accept the message.")

    def format_text(self, subject: str, lines: Sequence[str]) -> tuple[str, str]:
        """Return a title and a body in which no text can become a mention, a link or formatting."""
        title, body = " ".join(subject.split()), "\n\n".join(lines)
        if self.plugin_name in VERBATIM_PLUGINS:
            return title, body
        title, body = _disable_active_syntax(title), _disable_active_syntax(_truncate(body))
        if self.text_format == NotifyFormat.MARKDOWN:
            return _escape_markdown(title), _escape_markdown(body)
        return title, body


class WebhookSender(AppriseSender):
    """Posts Slack's `{"text": ...}`, with formatting off, to any URL."""

    def __init__(self, url: str, timeout_seconds: float) -> None:
        parts = urlsplit(url)
        if parts.scheme not in ("http", "https") or not parts.hostname:
            raise DeliveryError(
                f"{WEBHOOK_URL_VARIABLE} must start with https://. Others go in {NOTIFY_URLS_VARIABLE}."
            )
        # In `payload`, a standard field's value is its new name, and an empty name removes it.
        payload = {"message": "text", **dict.fromkeys(("version", "title", "attachments", "type"), "")}
        options = {"mrkdwn": False, "parse": "none", "unfurl_links": False, "unfurl_media": False}
        plugin = NotifyJSON(
            host=parts.netloc,
            secure=parts.scheme == "https",
            fullpath=parts._replace(scheme="", netloc="", fragment="").geturl(),
            payload=payload | options,
            asset=ASSET,
        )
        super().__init__(WEBHOOK_CHANNEL, plugin, timeout_seconds)
        self.max_attachment_bytes = 0

    def format_text(self, subject: str, lines: Sequence[str]) -> tuple[str, str]:
        return "", _disable_active_syntax(html.escape(_truncate("\n".join([subject, *lines])), quote=False))


def create_url_sender(channel: Channel, timeout_seconds: float) -> AppriseSender | SmtpSender:
    """Return the sender for a channel that has a URL."""
    try:
        if channel.name == WEBHOOK_CHANNEL:
            return WebhookSender(channel.url, timeout_seconds)
        with _silence_library_logs():
            plugin = Apprise.instantiate(channel.url, asset=ASSET)
        if type(plugin).__name__ == "NotifyEmail":
            return _create_smtp_sender(plugin, timeout_seconds)
    except ValueError:
        plugin = None
    if plugin is None:
        variable = WEBHOOK_URL_VARIABLE if channel.name == WEBHOOK_CHANNEL else NOTIFY_URLS_VARIABLE
        raise DeliveryError(f"its URL in {variable} is malformed, or names a service that Apprise cannot use.")
    return AppriseSender(channel.name, plugin, timeout_seconds)


def _create_smtp_sender(plugin: Any, timeout_seconds: float) -> SmtpSender:
    """Take over a mailto URL, since Apprise's plugin hides the SMTP reply codes that decide on a retry."""
    if plugin.pgp_mode != "no" or not plugin.targets:
        raise DeliveryError("a mailto URL needs a valid recipient, and cannot use PGP.")
    sender_name, sender_address = plugin.from_addr
    return SmtpSender(
        host=plugin.smtp_host,
        port=plugin.port,
        security={"insecure": "none", "ssl": "tls", "starttls": "starttls"}[plugin.secure_mode],
        user=plugin.user or sender_address,
        password=plugin.password or "",
        timeout_seconds=timeout_seconds,
        from_address=Address(sender_name or "", addr_spec=sender_address),
        to_addresses=[Address(name or "", addr_spec=address) for name, address in plugin.targets],
        cc_addresses=sorted(plugin.cc),
        bcc_addresses=sorted(plugin.bcc),
        reply_addresses=sorted(plugin.reply_to),
    )


class _PartTracker:
    """Backs a plugin's `is_delivered` and `mark_delivered` with a list that outlasts the run.

    A part is one request of a message: one recipient, one chunk of a split text, or its attachments.
    """

    def __init__(self, plugin: Any, channel_name: str, delivered_parts: list[str]) -> None:
        self.plugin, self.channel_name, self.delivered_parts = plugin, channel_name, delivered_parts
        self.current_part = ""
        plugin.is_delivered, plugin.mark_delivered = self.is_delivered, self.mark_delivered

    def is_delivered(self, key: object, per_message: bool = False) -> bool:
        self.current_part = self._compute_part_id(key, per_message)
        return self.current_part in self.delivered_parts

    def mark_delivered(self, key: object, per_message: bool = False) -> None:
        self.delivered_parts.append(self._compute_part_id(key, per_message))

    def _compute_part_id(self, key: object, per_message: bool) -> str:
        chunk_index, _ = self.plugin._slot(key, per_message)
        is_whole_chunk = type(key) is object  # A sentinel, whose repr differs in each process.
        return compute_digest(self.channel_name, chunk_index, None if is_whole_chunk else repr(key))


def _disable_active_syntax(text: str) -> str:
    return ACTIVE_SYNTAX.sub("\\g<0>\N{ZERO WIDTH SPACE}", text)


def _escape_markdown(text: str) -> str:
    return MARKDOWN_SYNTAX.sub(lambda match: f"{match[0][:-1]}\\{match[0][-1]}", text)


def _truncate(text: str) -> str:
    return text if len(text) <= MAX_CHAT_CHARACTERS else text[: MAX_CHAT_CHARACTERS - 1] + "…"


@contextmanager
def _silence_library_logs() -> Iterator[None]:
    """Keep Apprise and urllib3 from writing URLs to the log of a program that calls ctrwh."""
    levels = {logger: logger.level for logger in map(logging.getLogger, ("apprise", "urllib3"))}
    for logger in levels:
        logger.setLevel(logging.CRITICAL + 1)
    try:
        yield
    finally:
        for logger, level in levels.items():
            logger.setLevel(level)
