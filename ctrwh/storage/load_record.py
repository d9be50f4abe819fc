"""The manifest's record of one loaded file.

The field names are saved in data/manifest.json. Rename one only with `msgspec.field(name=...)`.
"""

from datetime import date
from typing import Any

from msgspec import Struct

SCHEMA_VERSION = 2  # Version 1 has no conversion value, segments, attributes or stored.hidden_totals.


class SourceSummary(Struct):
    """A row of stored.load_sources."""

    source: str
    impressions: int
    hidden_clicks: int
    clicked_only: bool


class ReplacedRows(Struct):
    """The rows of one earlier load that a load took out of use."""

    load_id: int
    file: str
    rows: int
    impressions: int
    cost: dict[str, float] = {}  # By currency, with "" for one that is not named.


class LoadRecord(Struct, kw_only=True, omit_defaults=True):
    load_id: int
    file: str
    digest: str
    loaded_at: str  # In UTC.
    kind: str  # performance, bids, hierarchy or predictions.
    platform: str | None  # The platform's label.
    report_kind: str | None
    sources: list[str] = []
    period_start: date | None = None
    period_end: date | None = None
    is_period_stated: bool = False  # Whether the title or --period gives the period, and not only the rows.
    replaces: list[ReplacedRows] = []
    notices: list[str] = []
    unloaded: bool = False
    parts: list[str] = []  # The paths, relative to data/, of the parts that unloading it removes.
    columns: list[str] = []  # Those that the file gave.
    by_source: list[SourceSummary] = []
    weeks: int = 0
    row_count: int = 0
    cost: dict[str, float] = {}  # By currency, with "" for one that is not named.
    conversions: float | None = None
    conversion_value: dict[str, float] = {}  # By currency.
    clicked_only: bool | None = None
    agreement: str | None = None  # Which of the file's own totals its rows agree with.
    impressions: int | None = None
    clicks: int | None = None
    hidden_impressions: int | None = None
    hidden_clicks: int | None = None
    hidden_cost: dict[str, float] = {}  # By currency.
    replaces_all: bool | None = None  # Whether a list was loaded with --replace.
    is_added: bool = False  # Whether a performance file was loaded with --add.
    segment_names: list[str] = []  # The names in its rows' `segment`.
    encoding: str | None = None
    ignored_columns: list[str] = []
    read_options: dict[str, Any] = {}  # The options that reading the file again needs.
    schema_version: int = 1
    revision: int = 0  # How often the file was read again under this load_id.
