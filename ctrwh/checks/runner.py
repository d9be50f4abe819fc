"""Runs checks on a warehouse, reading as few weeks as gives the right result."""

import json
from collections.abc import Collection, Iterator, Mapping, Sequence

import duckdb

from ctrwh.checks.messages import build_crash_result, build_result
from ctrwh.checks.protocol import MAX_EXAMPLES, ValidationResult
from ctrwh.checks.queries import is_row_filter, parse_built_in_queries, parse_query
from ctrwh.checks.results import CheckResult, Violation
from ctrwh.checks.suites import Check, read_checks
from ctrwh.checks.validator import ExpectationValidator
from ctrwh.core.errors import CtrwhError
from ctrwh.core.settings import flatten_settings
from ctrwh.core.sql import quote_literal, quote_table
from ctrwh.engines.duckdb_engine import DuckDBEngine, translate_duckdb_errors
from ctrwh.engines.interrupts import run_interruptibly
from ctrwh.execution.partitions import NO_WEEK, split_batches
from ctrwh.models.compiler import Compiler
from ctrwh.models.model import Model
from ctrwh.storage.project import Project

BATCH_VIEW = "checked_batch"
ALL_ROWS = "true"  # The predicate that reads every week.


class CheckRunner:
    """Reads the enabled `checks` of a project, and runs them on `connection`."""

    def __init__(self, project: Project, connection: duckdb.DuckDBPyConnection, models: Mapping[str, Model]) -> None:
        self._connection, self._models = connection, models
        self._compiler = Compiler(models, flatten_settings(project.settings))
        self._validator = ExpectationValidator(connection)
        self._row_counts = project.read_store().count_rows_by_week(["performance"])
        self.checks = read_checks(project, models)
        built_in_tables = {name for name, model in models.items() if model.is_built_in}
        self._queries = parse_built_in_queries(
            (check for check in self.checks if check.is_built_in and check.is_query and check.table in built_in_tables),
            project,
        )

    def get_input_tables(self, check: Check) -> set[str]:
        """Return the built models that `check` reads. Any other name makes the check crash when it runs."""
        try:
            names = {check.table, *(self._get_query(check).reads if check.is_query else ())}
        except CtrwhError:
            names = {check.table}
        return {name for name in names if name in self._models and self._models[name].is_built}

    def has_weekly_table(self, check: Check) -> bool:
        model = self._models.get(check.table)
        return check.weeks != "all" and model is not None and model.by_week and model.is_built

    def run_check(
        self, check: Check, build_id: str, weeks: Collection[str] | None = None, cached: Sequence[Violation] = ()
    ) -> tuple[CheckResult, list[Violation]]:
        """Run `check` on `weeks`, or with None on all, and keep the `cached` violations of the other weeks."""
        try:
            violations = run_interruptibly(self._connection, lambda: self._find_all_violations(check, weeks, cached))
        except CtrwhError as error:
            return build_crash_result(check, build_id, error), []
        return build_result(check, build_id, violations), violations

    def _find_all_violations(
        self, check: Check, weeks: Collection[str] | None, cached: Sequence[Violation]
    ) -> list[Violation]:
        if check.table not in self.get_input_tables(check):
            raise CtrwhError(f"the warehouse has no table {check.table}, so name one under `meta: table`")
        with translate_duckdb_errors():
            if self._is_separable_by_week(check):
                return self._find_weekly_violations(check, weeks, cached)
            return self._find_violations(check, ALL_ROWS)

    def _is_separable_by_week(self, check: Check) -> bool:
        """Return whether checking each week alone gives the same result as checking all together."""
        if not self.has_weekly_table(check):
            return False
        if not check.is_query:
            return check.weeks == "changed" or self._validator.is_row_wise(check.type, check.kwargs)
        if check.weeks == "changed":
            return bool({"week", "*"} & self._get_query(check).columns.keys())
        return self._get_query(check).reads.keys() == {check.table} and is_row_filter(check)

    def _find_weekly_violations(
        self, check: Check, weeks: Collection[str] | None, cached: Sequence[Violation]
    ) -> list[Violation]:
        if not check.is_query:  # These do not report which weeks fail, so any failure is counted over all weeks.
            if weeks is not None and not cached and not self._find_violations(check, _build_week_set_predicate(weeks)):
                return []
            return self._find_violations(check, ALL_ROWS)
        violations = [violation for violation in cached if weeks is not None and violation.week not in weeks]
        for predicate in self._plan_batches(weeks):
            violations += self._find_violations(check, predicate)
        return violations

    def _plan_batches(self, weeks: Collection[str] | None) -> Iterator[str]:
        """Yield predicates that cover `weeks`, or with None every row, in batches that bound memory."""
        selected = sorted(self._row_counts.keys() - {NO_WEEK} if weeks is None else weeks)
        batches = list(split_batches(selected, selected, self._row_counts, DuckDBEngine.batch_row_limit))
        if weeks is not None:
            yield from map(_build_week_set_predicate, batches)
        elif covered_weeks := [week for batch in batches[:-1] for week in batch]:
            yield from map(_build_week_set_predicate, batches[:-1])
            # The last batch also takes the weeks with no performance row.
            yield f"week is null or not ({_build_week_set_predicate(covered_weeks)})"
        else:
            yield ALL_ROWS

    def _find_violations(self, check: Check, predicate: str) -> list[Violation]:
        def restrict_table(name: str) -> str | None:
            if predicate != ALL_ROWS and name in self._models and self._models[name].by_week:
                return f"(select * from {quote_table(name)} where {predicate})"
            return None

        if not check.is_query:
            outcome = self._validate_table(check, self._compiler.resolve_table(check.table, override=restrict_table))
            return [] if outcome.success else [Violation(NO_WEEK, outcome.failing_rows, outcome.examples)]
        query = self._compiler.compile_model(self._get_query(check), restrict_table)
        outcome = self._validator.validate_query(query)
        return (
            [] if outcome.success else self._fetch_violations(query) or [Violation(NO_WEEK, outcome.failing_rows, [])]
        )

    def _validate_table(self, check: Check, table: str) -> ValidationResult:
        self._connection.execute(f"create or replace temp view {BATCH_VIEW} as from {table}")
        return self._validator.validate_view(BATCH_VIEW, check.type, check.kwargs)

    def _fetch_violations(self, query: str) -> list[Violation]:
        week = "try_cast(week as date)" if "week" in self._connection.sql(query).columns else "null"
        rows = self._connection.execute(
            f"select {week}, count(*), to_json(min(failing, {MAX_EXAMPLES})) from ({query}\n) as failing group by 1"
        ).fetchall()
        return [
            Violation(str(week or NO_WEEK), row_count, json.loads(examples, parse_constant=str))
            for week, row_count, examples in rows
        ]

    def _get_query(self, check: Check) -> Model:
        if check.name not in self._queries:
            self._queries[check.name] = parse_query(check)
        return self._queries[check.name]


def _build_week_set_predicate(weeks: Collection[str]) -> str:
    conditions = ["week is null"] if NO_WEEK in weeks else []
    if dates := [quote_literal(week) for week in sorted(weeks) if week != NO_WEEK]:
        conditions.append(f"week in ({', '.join(dates)})")
    return " or ".join(conditions) or "false"
