"""Chooses a channel's sender, and retries a message on it."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from ctrwh.core.settings import Settings
from ctrwh.scheduling.channels import EMAIL_CHANNEL, Channel
from ctrwh.scheduling.delivery.errors import ContentRejectedError, TemporaryRefusalError, UnconfirmedDeliveryError
from ctrwh.scheduling.delivery.smtp import SmtpSender
from ctrwh.scheduling.state import Message

RETRY_DELAYS_SECONDS = (1, 3, 9)  # Where the server does not say how long to wait.
MAX_RETRY_DELAY_SECONDS = 120  # A server that asks for more gets the message in the next run.


class Sender(Protocol):
    max_attachment_bytes: float

    def send(self, message: Message, lines: Sequence[str], attachments: Sequence[Path]) -> None:
        """Send the parts of `message` that are not in its `delivered_parts`, or raise a `DeliveryError`."""


def create_sender(channel: Channel, settings: Settings) -> Sender:
    if channel.name == EMAIL_CHANNEL:
        return SmtpSender.from_settings(settings)
    from ctrwh.scheduling.delivery.services import create_url_sender

    return create_url_sender(channel, settings.delivery.timeout_seconds)


def send_message(sender: Sender, message: Message, root: Path, settings: Settings) -> None:
    """Deliver `message`, whose files are relative to `root`, or raise a `DeliveryError`.

    A temporary refusal is retried, and a rejected message is sent again without its attachments.
    `UnconfirmedDeliveryError` means that nothing is left to send, but that the server did not confirm some part.
    """
    max_bytes = min(sender.max_attachment_bytes, settings.delivery.attachment_megabytes * 1_000_000)
    attached_files = _select_attachments(root, message.files, max_bytes)
    retry_delays = iter(RETRY_DELAYS_SECONDS)
    unconfirmed_error = None
    while True:
        lines = [*message.lines, *(f"Not attached: {name}" for name in message.files if name not in attached_files)]
        delivered_count = len(set(message.delivered_parts))
        try:
            sender.send(message, lines, [root / name for name in attached_files])
            break
        except UnconfirmedDeliveryError as error:  # That part now counts as delivered. Go on with any others.
            unconfirmed_error = error
            if len(set(message.delivered_parts)) == delivered_count:
                break
        except ContentRejectedError:
            if not attached_files:
                raise
            attached_files = []
        except TemporaryRefusalError as error:
            default_delay = next(retry_delays, None)
            if default_delay is None or (error.retry_after_seconds or 0) > MAX_RETRY_DELAY_SECONDS:
                raise
            time.sleep(default_delay if error.retry_after_seconds is None else error.retry_after_seconds)
    if unconfirmed_error:
        raise unconfirmed_error


def _select_attachments(root: Path, names: Sequence[str], max_bytes: float) -> list[str]:
    selected_names = []
    for name in names:
        if (root / name).is_file() and 0 < (size := (root / name).stat().st_size) <= max_bytes:
            selected_names.append(name)
            max_bytes -= size
    return selected_names
