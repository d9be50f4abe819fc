"""Building, querying and inspecting the warehouse."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    import polars as pl

    from ctrwh.pipeline.building import BuildResult
    from ctrwh.pipeline.status import Status
    from ctrwh.pipeline.unit_tests import UnitTestResult


class BuildMethods(ProjectHandle):
    def build(
        self,
        tables: Sequence[str] = (),
        full: bool = False,
        recluster: bool = False,
        skip_checks: bool = False,
        engine: str = "duckdb",
    ) -> "BuildResult":
        """Build what is stale, check it and publish it. If anything fails, the published warehouse stays as it was.

        `tables` limits the work to those tables and their inputs. `full` recomputes everything from data/, on the
        same tree, and `recluster` builds a new tree. `engine` is "duckdb" or "spark".
        """
        from ctrwh.pipeline.building import build_warehouse

        return build_warehouse(
            self.project, [tables] if isinstance(tables, str) else tables, full, recluster, skip_checks, engine
        )

    def rollback(self) -> "BuildResult":
        """Publish the previous build again. That holds until a load, a model or a setting changes."""
        from ctrwh.pipeline.building import roll_back_build

        return roll_back_build(self.project)

    def sql(self, query: str, params: Sequence[Any] | Mapping[str, Any] | None = None) -> "pl.DataFrame":
        """Run a read-only query. `params` fill its `?` or `$name` placeholders."""
        from ctrwh.execution.queries import run_query

        return run_query(self.project, query, params)

    def test(self, models: Sequence[str] = ()) -> "list[UnitTestResult]":
        """Run the unit tests in tests/*.yml, or only those of `models`. It needs no loaded data and no build."""
        from ctrwh.pipeline.unit_tests import run_unit_tests

        return run_unit_tests(self.project, [models] if isinstance(models, str) else models)

    def status(self) -> "Status":
        """Return what is loaded, published and stale. It changes nothing and waits for no lock."""
        from ctrwh.pipeline.status import get_status

        return get_status(self.project)

    def describe(self, table: str | None = None) -> "pl.DataFrame":
        """Return the public tables; or the columns of `table` with their lineage; or, for "settings", every setting."""
        import polars as pl

        from ctrwh.pipeline.catalog import describe_catalog

        description = describe_catalog(self.project, table)
        return pl.DataFrame(description.rows, schema=description.columns, orient="row", infer_schema_length=None)
