"""The object that `ctrwh.open` returns."""

from ctrwh.api.auction import AuctionMethods
from ctrwh.api.building import BuildMethods
from ctrwh.api.demo import DemoMethods
from ctrwh.api.evaluation import EvaluationMethods
from ctrwh.api.loading import LoadingMethods
from ctrwh.api.prediction import PredictionMethods
from ctrwh.api.recommendations import RecommendationMethods
from ctrwh.api.report import ReportMethods
from ctrwh.api.scheduling import SchedulingMethods
from ctrwh.core.formatting import format_count


class Warehouse(
    LoadingMethods,
    BuildMethods,
    EvaluationMethods,
    PredictionMethods,
    ReportMethods,
    RecommendationMethods,
    AuctionMethods,
    SchedulingMethods,
    DemoMethods,
):
    """A project directory, with every command as a method.

    It holds no file open between calls. Each call sees the current ctrwh.toml and the latest published build.
    """

    def __repr__(self) -> str:
        return f"ctrwh.open({str(self.root)!r})"

    def _repr_html_(self) -> str:
        """Show the status and the public tables in a notebook."""
        from html import escape

        status = self.status()
        load_count = format_count(sum(not load["unloaded"] for load in status.loads), "load")
        state = (
            f"build {status.build}, {format_count(len(status.stale), 'stale model')}" if status.build else "not built"
        )
        tables = self.describe().select("name", "description").rows() if status.build else []
        cell = '<td style="text-align: left">'
        rows = "".join(
            f"<tr>{cell}<code>{escape(name)}</code></td>{cell}{escape(description or '')}</td></tr>"
            for name, description in tables
        )
        return f"<p><b>{escape(str(self.root))}</b>: {load_count}, {state}</p><table>{rows}</table>"
