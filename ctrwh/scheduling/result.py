"""The summary of a run. Its field names are public: runs/last.json and `ctrwh run --json` show them."""

import json

import msgspec

DELIVERY_FAILED_EXIT_CODE = 3
INTERRUPTED_EXIT_CODE = 130


class RunResult(msgspec.Struct):
    """Paths are relative to the warehouse directory."""

    started: str
    seconds: float = 0.0
    exit_code: int = 0
    loaded: list[str] = []
    waiting: list[str] = []  # Still being copied.
    refused: dict[str, str] = {}  # By this run, each with the reason.
    set_aside: dict[str, str] = {}  # Refused by an earlier run, and unchanged since.
    build: str | None = None  # The published build.
    published: bool = False  # Whether this run published it.
    held: bool = False  # Whether a rollback holds.
    locked: bool = False  # Whether a program locks warehouse.duckdb, which then still shows an earlier build.
    warnings: dict[str, str] = {}  # The new build's, by check.
    failed_checks: list[str] = []  # The critical ones.
    error: str | None = None
    reports: list[str] = []
    overdue: bool = False  # Whether a week has passed with no new data.
    sent: list[dict[str, str]] = []  # Each has a `channel` and a `subject`.
    undelivered: list[dict[str, str]] = []  # Each also has an `error`. The next run tries again.
    unconfirmed: list[dict[str, str]] = []  # Likewise, but the server may have it, so it is not sent again.

    def to_json(self) -> str:
        """Return JSON in ASCII, which any console encoding can carry."""
        return json.dumps(msgspec.to_builtins(self), indent=1)
