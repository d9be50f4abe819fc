"""Builds a check's result, with its message, from its violations or its error."""

import json
import re
from typing import Any

from ctrwh.checks.protocol import MAX_EXAMPLES
from ctrwh.checks.results import CheckResult, Violation
from ctrwh.checks.suites import Check
from ctrwh.core.formatting import format_count


def build_result(check: Check, build_id: str, violations: list[Violation]) -> CheckResult:
    """Return the result of a check that ran. Its examples come from the latest weeks."""
    if not violations:
        return CheckResult(build_id, check.name, check.severity, True, _describe_rule(check))
    violations = sorted(violations, key=lambda violation: violation.week, reverse=True)
    weeks = sorted(violation.week for violation in violations if violation.week)
    row_count = None if violations[0].row_count is None else sum(violation.row_count or 0 for violation in violations)
    examples = [_quote_large_integers(row) for violation in violations for row in violation.examples][:MAX_EXAMPLES]
    problem = _fill_placeholders(check.problem, examples) or f"This does not hold: {_describe_rule(check)}"
    message = f"{problem.rstrip('.')}{_describe_extent(row_count, weeks)}. {check.notes}".strip()
    examples_json = json.dumps(examples, ensure_ascii=False)
    return CheckResult(build_id, check.name, check.severity, False, message, row_count, examples_json, weeks)


def build_crash_result(check: Check, build_id: str, error: Exception) -> CheckResult:
    """Return the result of a check that could not be run."""
    reason = " ".join(str(error).split()).rstrip(".")
    message = f"The check crashed, which counts as failing: {reason}. Fix it in {check.file}."
    return CheckResult(build_id, check.name, check.severity, False, message, None, crashed=True)


def _quote_large_integers(row: dict[str, Any]) -> dict[str, Any]:
    """Return `row` with text for the integers, such as ids, that JavaScript would round when it reads JSON."""
    return {key: str(value) if isinstance(value, int) and abs(value) >= 2**53 else value for key, value in row.items()}


def _describe_rule(check: Check) -> str:
    if check.description:
        return check.description
    if check.is_query:
        return f"The query on {check.table} in {check.file} finds no rows."
    arguments = ", ".join(f"{key}={value}" for key, value in check.kwargs.items())
    return f"In {check.table}, {check.type.replace('_', ' ')}: {arguments}."


def _describe_extent(row_count: int | None, weeks: list[str]) -> str:
    parts = [format_count(row_count, "row")] if row_count and row_count > max(len(weeks), 1) else []
    if len(weeks) > 1:
        parts.append(f"{len(weeks)} weeks, the latest starting {weeks[-1]}")
    elif weeks:
        parts.append(f"the week of {weeks[0]}")
    return f" ({' in '.join(parts)})" if parts else ""


def _fill_placeholders(template: str, examples: list[dict[str, Any]]) -> str:
    """Replace each {column} of `template` by that column's distinct values in `examples`."""

    def join_values(match: re.Match[str]) -> str:
        return ", ".join(dict.fromkeys(str(row[match[1]]) for row in examples if match[1] in row)) or match[0]

    return re.sub(r"\{(\w+)\}", join_values, template)
