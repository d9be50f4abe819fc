"""Why a message was not delivered. The class decides whether and when it is sent again."""

from ctrwh.core.errors import CtrwhError


class DeliveryError(CtrwhError):
    """The message was not delivered. It stays pending for the next run."""


class ChannelUnavailableError(DeliveryError):
    """The channel cannot take any message now, so the run tries no other message on it."""


class TemporaryRefusalError(DeliveryError):
    """The server asks for a retry, after `retry_after_seconds` if it says when."""

    def __init__(self, message: str, retry_after_seconds: float | None = None) -> None:
        super().__init__(message)
        self.retry_after_seconds = retry_after_seconds


class ServerBusyError(TemporaryRefusalError, ChannelUnavailableError):
    """A rate limit or an outage: a temporary refusal that applies to every message."""


class ContentRejectedError(DeliveryError):
    """The server rejects the message, but may accept it without its attachments."""


class UnconfirmedDeliveryError(DeliveryError):
    """The server received the whole message and did not respond in time. A retry could deliver a duplicate."""
