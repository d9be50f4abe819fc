"""The results of checks."""

import json
from typing import Any

import msgspec

from ctrwh.checks.protocol import MAX_EXAMPLES
from ctrwh.core.errors import CtrwhError
from ctrwh.core.formatting import format_count
from ctrwh.storage.load_record import LoadRecord

RESULT_COLUMNS = {
    "build": ("varchar", "The last build that the check ran on."),
    "check": ("varchar", "The check's name."),
    "severity": ("varchar", "A critical failure stops a build from being published; a warning does not."),
    "success": ("boolean", "False if the check failed or crashed."),
    "message": ("varchar", "What holds, or what is wrong and what to do."),
    "failing_rows": ("bigint", "How many rows fail, in all weeks. Null if the check crashed or is not on rows."),
    "examples": ("varchar", "A few of the failing rows, as a JSON array."),
    "weeks": ("date[]", "The weeks of the failing rows. Empty if the failure belongs to no one week."),
    "crashed": ("boolean", "Whether the check could not be run."),
}


class Violation(msgspec.Struct):
    """A check's failing rows in one week, or with NO_WEEK in no particular week."""

    week: str
    row_count: int | None
    examples: list[dict[str, Any]]


class CheckResult(msgspec.Struct):
    """A row of `check_results`."""

    build: str
    check: str
    severity: str
    success: bool
    message: str
    failing_rows: int | None = 0
    examples: str = "[]"
    weeks: list[str] = []
    crashed: bool = False

    @property
    def is_blocking(self) -> bool:
        return self.severity == "critical" and not self.success

    @property
    def example_rows(self) -> list[dict[str, Any]]:
        return list(json.loads(self.examples))


class CheckFailure(CtrwhError):
    """A build failed a critical check, and was not published."""

    def __init__(self, results: list[CheckResult], new_loads: list[LoadRecord]) -> None:
        self.failed = [result for result in results if result.is_blocking]
        lines = [f"{format_count(len(self.failed), 'critical check')} failed, so nothing was published."]
        for result in self.failed:
            lines.append(f"{result.check}: {result.message}")
            lines += [f"    {_format_row(row)}" for row in result.example_rows[:3]]
        if new_loads and not all(result.crashed for result in self.failed):
            load_names = ", ".join(f"{load.load_id} ({load.file})" for load in new_loads[-MAX_EXAMPLES:])
            lines.append(
                f"The newest loads are: {load_names}. If one is the cause, withdraw it with `ctrwh unload ID`."
            )
        lines.append("The last good warehouse, if there is one, stays published. `ctrwh check` shows these again.")
        super().__init__("\n".join(lines))


def build_results_query(results: list[CheckResult]) -> str:
    """Return a query whose rows are `results`."""
    from ctrwh.engines.duckdb_engine import build_json_scan

    types = {name: sql_type for name, (sql_type, _) in RESULT_COLUMNS.items()}
    return build_json_scan(msgspec.to_builtins(results), types)


def _format_row(row: dict[str, Any]) -> str:
    return ", ".join(f"{key}={value!r}" for key, value in row.items() if value is not None)
