"""The checks that a build must pass to be published."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

import msgspec

from ctrwh.checks.failed_build import delete_failed_results, write_failed_results
from ctrwh.checks.results import RESULT_COLUMNS, CheckFailure, CheckResult, Violation, build_results_query
from ctrwh.checks.runner import CheckRunner
from ctrwh.checks.suites import Check, compute_checks_digest
from ctrwh.core.formatting import format_count
from ctrwh.core.hashing import compute_digest
from ctrwh.core.progress import print_notice
from ctrwh.core.sql import quote_identifier, quote_literal
from ctrwh.execution.partitions import WeekFingerprints, WeekPartitions
from ctrwh.storage.project import Project

if TYPE_CHECKING:
    import duckdb

CACHE_TABLE = "checks.cache"


class CacheEntry(msgspec.Struct):
    """A check's last result with the fingerprints that it depends on, so that unchanged data is not read again."""

    check_digest: str
    tables_digest: str
    week_fingerprints: WeekFingerprints
    result: CheckResult
    violations: list[Violation]


class Cache(msgspec.Struct):
    entries: dict[str, CacheEntry] = {}
    load_count: int = 0  # When the checks last passed.


def check_build(
    project: Project,
    connection: duckdb.DuckDBPyConnection,
    build_id: str,
    versions: Mapping[str, str],
    partitions: WeekPartitions,
    ignore_cache: bool,
) -> None:
    """Check an unpublished build and write its `check_results`. Raises CheckFailure if a critical check fails.

    `versions` has the tables that are up to date: a check that reads any other is skipped, and keeps its last result.
    Unless `ignore_cache`, a check reads only what has changed since it last ran.
    """
    runner, cache, entries = CheckRunner(project, connection, partitions.graph.models), _read_cache(connection), {}
    for check in runner.checks:
        cached, tables = cache.entries.get(check.name), runner.get_input_tables(check)
        if not tables <= versions.keys():
            if cached:
                entries[check.name] = cached
            continue
        check_digest = compute_checks_digest([check], project.settings)
        tables_digest = compute_digest({name: versions[name] for name in tables})
        weeks = _compute_week_fingerprints(partitions, tables) if runner.has_weekly_table(check) else {}
        if ignore_cache or cached is None or cached.check_digest != check_digest or cached.result.crashed:
            result, violations = runner.run_check(check, build_id)
        elif cached.tables_digest == tables_digest and _is_deterministic(check):
            result, violations = msgspec.structs.replace(cached.result, build=build_id), cached.violations
        else:
            changed_weeks = {week for week, _ in weeks.items() ^ cached.week_fingerprints.items()}
            result, violations = runner.run_check(check, build_id, changed_weeks, cached.violations)
        entries[check.name] = CacheEntry(check_digest, tables_digest, weeks, result, violations)

    results, loads = [entry.result for entry in entries.values()], partitions.session.store.loads
    if any(result.is_blocking for result in results):
        write_failed_results(project, results)
        raise CheckFailure(results, [load for load in loads[cache.load_count :] if not load.unloaded])
    delete_failed_results(project)
    _write_tables(connection, Cache(entries, len(loads)))
    _print_warnings([result for result in results if result.build == build_id and not result.success], cache)


def _compute_week_fingerprints(partitions: WeekPartitions, tables: Iterable[str]) -> WeekFingerprints:
    """Return one fingerprint for each week of `tables`. A table with no weeks contributes to all of them."""
    by_table = [partitions.get_fingerprints(name) for name in sorted(tables)]
    weeks = {week for fingerprints in by_table if isinstance(fingerprints, dict) for week in fingerprints}
    return {
        week: compute_digest([table.get(week) if isinstance(table, dict) else table for table in by_table])
        for week in weeks
    }


def _is_deterministic(check: Check) -> bool:
    """A user's check may also read the clock, a macro or a file, and the suite on `weeks` reads the clock."""
    return check.is_built_in and check.weeks != "all"


def _print_warnings(failures: list[CheckResult], previous: Cache) -> None:
    """Print the warnings that are new or have changed, and count the others."""
    printed = {(name, entry.result.message) for name, entry in previous.entries.items() if not entry.result.crashed}
    new_failures = [result for result in failures if (result.check, result.message) not in printed]
    for result in new_failures:
        print_notice(f"Warning ({result.check}): {result.message}")
    if unchanged_count := len(failures) - len(new_failures):
        print_notice(f"Unchanged: {format_count(unchanged_count, 'earlier warning')}. See `ctrwh check`.")


def _read_cache(connection: duckdb.DuckDBPyConnection) -> Cache:
    connection.execute(
        f"create schema if not exists checks; create table if not exists {CACHE_TABLE} (content varchar)"
    )
    row = connection.execute(f"from {CACHE_TABLE}").fetchone()
    return msgspec.json.decode(row[0], type=Cache) if row else Cache()


def _write_tables(connection: duckdb.DuckDBPyConnection, cache: Cache) -> None:
    content, results = msgspec.json.encode(cache).decode(), [entry.result for entry in cache.entries.values()]
    statements = [
        f"create or replace table {CACHE_TABLE} as select {quote_literal(content)} as content",
        f"comment on table {CACHE_TABLE} is 'What each check last found in each week, for the next build.'",
        f"create or replace table check_results as {build_results_query(results)}",
        "comment on table check_results is 'What each check found. One row per build, check.'",
        *(
            f"comment on column check_results.{quote_identifier(name)} is {quote_literal(comment)}"
            for name, (_, comment) in RESULT_COLUMNS.items()
        ),
    ]
    connection.execute("; ".join(statements))
