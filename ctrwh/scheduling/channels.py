"""The channels that settings and environment variables configure. Listing them imports no delivery library."""

import os
import re
from dataclasses import dataclass, field

from ctrwh.core.hashing import compute_digest
from ctrwh.core.settings import Settings

SMTP_USER_VARIABLE = "CTRWH_SMTP_USER"
SMTP_PASSWORD_VARIABLE = "CTRWH_SMTP_PASSWORD"
WEBHOOK_URL_VARIABLE = "CTRWH_WEBHOOK_URL"
NOTIFY_URLS_VARIABLE = "CTRWH_NOTIFY_URLS"
SECRET_VARIABLES = (NOTIFY_URLS_VARIABLE, WEBHOOK_URL_VARIABLE, SMTP_USER_VARIABLE, SMTP_PASSWORD_VARIABLE)

EMAIL_CHANNEL = "email"
WEBHOOK_CHANNEL = "webhook"

URL_SEPARATOR = re.compile(r"[\s,;]+(?=[a-z0-9]+://)", re.IGNORECASE)
URL_SERVICE = re.compile(r"https?://[^/?@]*?([a-z0-9-]+\.[a-z]+)(?::\d+)?/|([a-z0-9]+)://", re.IGNORECASE)
URL_PASSWORD = re.compile(r":(?!//)[^/?]*(?=@)|(?<=[?&])pass(?:word)?=[^&]*")


@dataclass(frozen=True)
class Channel:
    name: str  # Saved in runs/ and shown in the log, so it holds no secret.
    url: str = field(default="", repr=False)


def list_channels(settings: Settings) -> list[Channel]:
    channels = [Channel(EMAIL_CHANNEL)] if settings.delivery.email_to else []
    if webhook_url := os.environ.get(WEBHOOK_URL_VARIABLE, "").strip():
        channels.append(Channel(WEBHOOK_CHANNEL, webhook_url))
    urls = filter(None, URL_SEPARATOR.split(os.environ.get(NOTIFY_URLS_VARIABLE, "").strip(" \t\r\n,;")))
    return [*channels, *{name: Channel(name, url) for url in urls if (name := _derive_channel_name(url))}.values()]


def _derive_channel_name(url: str) -> str:
    """Return the scheme or the domain of `url` and a short digest, such as `slack-1f0c9a2e`.

    The digest leaves out any password, so it cannot be used to test guesses, and a new password is not a new channel.
    """
    service = URL_SERVICE.match(url)
    service_name = (service[1] or service[2]).lower() if service else "url"
    return f"{service_name}-{compute_digest(URL_PASSWORD.sub('', url))[:8]}"
