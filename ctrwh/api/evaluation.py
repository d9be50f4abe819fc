"""The methods' scores and the checks' results."""

from typing import TYPE_CHECKING

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    import polars as pl


class EvaluationMethods(ProjectHandle):
    def evaluate(self, bucket: str | None = None, method: str | int | None = None) -> "pl.DataFrame":
        """Return the methods ranked by deviance within each bucket, or within one: the rows of `method_ranking`.

        `method`, a name or a number, compares every method with that one, on the term-weeks that it covers.
        """
        from ctrwh.execution.session import open_session
        from ctrwh.prediction.evaluate import bind_ranking

        with open_session(self._get_upgraded_project()) as session:
            return session.fetch_frame(bind_ranking(session, bucket, method))

    def check(self) -> "pl.DataFrame":
        """Run every check on all weeks of the published warehouse, and return rows like those of `check_results`.

        If the checks refused the latest build, and nothing has changed since, these are that build's results instead.
        """
        from ctrwh.checks.published import check_published_build
        from ctrwh.checks.results import build_results_query
        from ctrwh.engines.duckdb_engine import connect_duckdb

        query = build_results_query(check_published_build(self._get_upgraded_project()))
        with connect_duckdb(self.project.settings) as connection:
            return connection.sql(query).pl()
