"""A stored replay's summary, as plain records. The terminal, the notebook and the report all present these."""

from dataclasses import dataclass
from typing import Any

from ctrwh.auction.options import BASELINE_MECHANISM, AuctionSetting
from ctrwh.execution.session import Session

type Record = dict[str, Any]


@dataclass(frozen=True)
class ReplaySummary:
    run: Record  # The row of replay_runs.
    settings: list[Record]  # The rows of replay_summary, each with a `label`. The first is plain GSP.
    verdicts: dict[str, Record]  # By objective: the row of replay_verdicts, merged with its row of `settings`.


def get_setting(row: Record) -> AuctionSetting:
    return AuctionSetting(*(row[name] for name in AuctionSetting._fields))


def format_setting(setting: AuctionSetting, baseline_reserve: float) -> str:
    """Name `setting` by how it differs from plain GSP."""
    parts = [setting.mechanism] if setting.mechanism != BASELINE_MECHANISM or setting.c else ["plain GSP"]
    defaults = {"C": (setting.c, 0), "reserve": (setting.reserve, baseline_reserve), "squash": (setting.squash, 1)}
    parts += [f"{name}={value:.10g}" for name, (value, default) in defaults.items() if value != default]
    return " ".join(parts).replace("plain GSP ", "GSP ")


def read_summary(session: Session, run_id: int) -> ReplaySummary:
    [run], rows, verdicts = (
        session.fetch_records(f"from replay_{name} where run_id = {run_id:d}")
        for name in ("runs", "summary", "verdicts")
    )
    rows.sort(
        key=lambda row: (
            row["mechanism"] != BASELINE_MECHANISM,
            *get_setting(row)[:3],
            row["squash"] != 1,
            -row["squash"],
        )
    )
    settings = {get_setting(row): row | {"label": format_setting(get_setting(row), run["reserve"])} for row in rows}
    verdicts_by_objective = {verdict["objective"]: settings[get_setting(verdict)] | verdict for verdict in verdicts}
    return ReplaySummary(run, list(settings.values()), verdicts_by_objective)


def read_latest_summary(session: Session) -> ReplaySummary | None:
    run_id = (
        session.fetch_value("select max(run_id) from replay_runs") if session.has_table("replay_verdicts") else None
    )
    return None if run_id is None else read_summary(session, run_id)
