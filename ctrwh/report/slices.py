"""The warehouse as one source, advertiser or campaign sees it.

A slice's models read their inputs only through `Slice.restrict_table`, which refuses any table that it cannot limit to
the slice. So a model that starts to read another table fails, and cannot disclose other advertisers' rows.
"""

from collections.abc import Mapping
from difflib import get_close_matches
from functools import cached_property, partial

from ctrwh.core.errors import CtrwhError
from ctrwh.execution.session import Relation, Session
from ctrwh.recommendations.recomputation import FILTER_COLUMNS, TRAFFIC_TABLES, bind_recommendations

# These are fitted to all rows together: a cluster's label, or a shared term's forecast, may be another advertiser's.
WITHHELD_TABLES = ("clusters", "hierarchy.term_paths", "pooled.expected_clicks", "forecast", "issued_forecasts")


class SliceError(CtrwhError):
    """A model of a slice's report reads a table that describes the whole warehouse."""


class Slice:
    def __init__(self, session: Session, filters: Mapping[str, str]) -> None:
        """`filters` has a name for some of FILTER_COLUMNS. Raise CtrwhError unless rows match them all."""
        self._session = session
        self.filters = _match_filters(session, filters)
        self._parameters = {column: self.filters.get(column) for column in FILTER_COLUMNS}
        [self._units] = session.fetch_records(self._bind_step("slice_units", rows=self._filter_rows("performance")))
        self._rows = session.materialize(self._restate_traffic("performance"))

    @property
    def is_in_main_currency(self) -> bool:
        return bool(self._units["is_main_currency"])

    def restrict_table(self, name: str) -> Relation:
        """Return the slice's version of the table `name`, or raise SliceError if it has none."""
        session = self._session
        match name:
            case "performance":
                return self._rows
            case "account_totals":
                arguments = self._parameters | self._units
                return session.materialize(self._bind_step("slice_account_totals", rows=self._rows, **arguments))
            case "staging.covered_days":
                return self._covered_days
            case "weeks":
                return session.materialize(self._bind_step("slice_weeks", rows=self._rows, days=self._covered_days))
            case "sources":
                return session.materialize(self._bind_step("slice_sources", rows=self._rows))
            case "staging.reporting_currency":
                return session.import_rows([{"currency": self._units["currency"]}])
            case "slice.recommendations" | "slice.recommendation_status":
                return self._recommendation_tables[name]
            case _ if name in TRAFFIC_TABLES:
                return session.materialize(self._restate_traffic(name))
            case _ if name in WITHHELD_TABLES:
                return session.materialize(self._bind_step("no_rows", rows=session.get_relation(name)))
            case _ if name in session.models and session.models[name].columns.keys() >= set(FILTER_COLUMNS):
                return self._filter_rows(name)
        raise SliceError(
            f"{name} describes the whole warehouse, so a report on one {' and '.join(self.filters)} has none."
        )

    @cached_property
    def _recommendation_tables(self) -> dict[str, Relation]:
        """The rows that `ctrwh recommend` gives for the same filters, less the counts of traffic outside the slice."""
        actions, accounts = bind_recommendations(self._session, self.filters)
        bind_step = partial(self._session.bind_step, is_campaign="campaign" in self.filters)
        return {
            "slice.recommendations": bind_step("recommendations/steps/slice_actions", actions=actions),
            "slice.recommendation_status": bind_step("recommendations/steps/slice_accounts", accounts=accounts),
        }

    @cached_property
    def _covered_days(self) -> Relation:
        return self._session.materialize(self._bind_step("slice_covered_days", rows=self._rows))

    def _filter_rows(self, name: str) -> Relation:
        return self._bind_step("slice_rows", rows=self._session.get_relation(name), **self._parameters)

    def _restate_traffic(self, name: str) -> Relation:
        return self._bind_step("slice_traffic", rows=self._filter_rows(name), **self._units)

    def _bind_step(self, name: str, **arguments: object) -> Relation:
        return self._session.bind_step(f"reporting/steps/{name}", **arguments)


def _match_filters(session: Session, filters: Mapping[str, str]) -> dict[str, str]:
    """Return `filters` with each name as the data spell it. Letter case is ignored unless that is ambiguous."""
    rows = session.fetch_records(session.bind_step("reporting/steps/filter_values"))
    matched: dict[str, str] = {}
    for column, requested in filters.items():
        context = "".join(f" in {name} {value!r}" for name, value in matched.items())
        names = sorted({row[column] for row in rows} - {None})
        if not names:
            raise CtrwhError(
                f"No loaded file{context} has a column `{column}`, so there is no report for one {column}."
            )
        matches = [name for name in names if name.casefold() == requested.strip().casefold()]
        if requested not in names and len(matches) != 1:
            suggestions = ", ".join(map(repr, matches or get_close_matches(requested, names, n=3) or names[:3]))
            raise CtrwhError(
                f"There is no {column} {requested!r}{context}. Among the {len(names):,} loaded: {suggestions}."
            )
        matched[column] = requested if requested in names else matches[0]
        rows = [row for row in rows if row[column] == matched[column]]
    return matched
