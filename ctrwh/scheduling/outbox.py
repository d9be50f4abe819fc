"""Queues each message once, and delivers it to each channel once."""

from collections.abc import Iterable
from dataclasses import dataclass

from ctrwh.core.text import sanitize_text
from ctrwh.scheduling.channels import Channel, list_channels
from ctrwh.scheduling.delivery.errors import ChannelUnavailableError, DeliveryError, UnconfirmedDeliveryError
from ctrwh.scheduling.result import RunResult
from ctrwh.scheduling.state import Message, MessageKind, RunState, save_state
from ctrwh.storage.project import Project

MAX_STORED_MESSAGES = 60


@dataclass
class Outbox:
    """The messages in `state`, oldest first."""

    project: Project
    state: RunState

    def enqueue(
        self, kind: MessageKind, key: str, subject: str, lines: Iterable[str], files: Iterable[str] = ()
    ) -> None:
        """Make a message pending on every channel, unless one with the same `kind` and `key` was queued before."""
        if any((message.kind, message.key) == (kind, key) for message in self.state.messages):
            return
        message = Message(
            kind,
            key,
            subject=sanitize_text(f"[ctrwh {self.project.root.name}] {subject}"),
            lines=[*map(sanitize_text, lines)],
            files=list(files),
            pending_channels=[channel.name for channel in list_channels(self.project.settings)],
        )
        self.state.messages = [*self.state.messages, message][-MAX_STORED_MESSAGES:]

    def remove_notices(self, kind: MessageKind) -> None:
        """Forget the notices of a resolved problem: pending ones are not sent, and a recurrence is reported."""
        self.state.messages = [message for message in self.state.messages if message.kind != kind]

    def deliver(self, result: RunResult, include_reports: bool) -> None:
        """Send the pending messages, and record each attempt in `result`. A new channel gets the newest message."""
        for channel in list_channels(self.project.settings):
            for newest in self.state.messages[-1:]:
                if channel.name not in newest.sent_channels + newest.pending_channels:
                    newest.pending_channels.append(channel.name)
            messages = [
                message
                for message in self.state.messages
                if channel.name in message.pending_channels and (include_reports or message.kind != "report")
            ]
            if messages:
                self._deliver_to_channel(channel, messages, result)

    def _deliver_to_channel(self, channel: Channel, messages: list[Message], result: RunResult) -> None:
        from ctrwh.scheduling.delivery.sending import create_sender, send_message

        root, settings, sender = self.project.root, self.project.settings, None
        for message in messages:
            delivery = {"channel": channel.name, "subject": message.subject}
            try:
                sender = sender or create_sender(channel, settings)
                send_message(sender, message, root, settings)
                _mark_sent(message, channel)
                result.sent.append(delivery)
            except UnconfirmedDeliveryError as error:
                _mark_sent(message, channel)
                result.unconfirmed.append(delivery | {"error": str(error)})
                return  # The server may be hung, so the other messages stay pending.
            except DeliveryError as error:
                result.undelivered.append(delivery | {"error": sanitize_text(str(error))})
                if sender is None or isinstance(error, ChannelUnavailableError):
                    return
            finally:
                save_state(root, self.state)


def _mark_sent(message: Message, channel: Channel) -> None:
    message.pending_channels.remove(channel.name)
    message.sent_channels.append(channel.name)
