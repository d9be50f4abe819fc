"""runs/state.json: what earlier runs have seen, written and sent.

Stored directories hold these records, so a renamed attribute keeps its saved name with `field(name=...)`.
"""

import os
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct, field

from ctrwh.core.errors import CtrwhError
from ctrwh.core.files import write_atomically

STATE_PATH = "runs/state.json"

type MessageKind = Literal["report", "refused", "failure", "no data"]
type Totals = tuple[int, int]  # Impressions and clicks.


class InboxEntry(Struct):
    """The outcome of a file in inbox/."""

    stat_digest: str = field(name="signature")  # Of its size and times.
    # The outcome is valid while this is the digest of a load or, for a refusal, that of the loads and settings.
    outcome_digest: str = field(name="holds", default="")
    error: str = ""  # Why it was refused.
    content_digest: str = ""  # Only of a file that was not loaded.
    first_seen_time: float = 0.0  # Of that content, in seconds since the epoch.


class Message(Struct):
    """A report or a notice. Its text is plain: each sender escapes it for its own service."""

    kind: MessageKind
    key: str  # Of two messages with the same kind and key, only the first is sent.
    subject: str
    lines: list[str]
    files: list[str] = []  # Relative to the warehouse directory.
    id: str = field(default_factory=lambda: os.urandom(16).hex())  # The same in a retry.
    pending_channels: list[str] = field(name="owed", default_factory=list)
    sent_channels: list[str] = field(name="sent", default_factory=list)
    delivered_parts: list[str] = field(name="reached", default_factory=list)  # What a retry leaves out.


class RunState(Struct):
    inbox: dict[str, InboxEntry] = {}
    # Each period's totals, as they were last reported.
    reported_totals: dict[str, Totals] = field(name="reported", default_factory=dict)
    last_report_date: str = field(name="reported_on", default="")
    # Of the build and the settings behind the latest report.
    report_inputs_digest: str = field(name="written_from", default="")
    latest_report_path: str = field(name="latest_report", default="")
    latest_week: str = ""  # The last complete week.
    messages: list[Message] = []


def read_state(root: Path) -> RunState:
    try:
        return msgspec.json.decode((root / STATE_PATH).read_bytes(), type=RunState)
    except FileNotFoundError:
        return RunState()
    except ValueError as error:
        raise CtrwhError(
            f"{STATE_PATH} is damaged ({error}). Delete it; the latest report will then be sent again."
        ) from None


def save_state(root: Path, state: RunState) -> None:
    path, content = root / STATE_PATH, msgspec.json.format(msgspec.json.encode(state), indent=1)
    if not path.exists() or path.read_bytes() != content:
        write_atomically(path, content)
