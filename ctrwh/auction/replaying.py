"""`replay`: read a market, simulate the settings on it, then store and publish the result."""

import os
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass, field
from datetime import UTC, datetime
from itertools import islice, product
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ctrwh.auction.options import ReplayOptions
from ctrwh.auction.results import ReplaySummary, read_summary
from ctrwh.core.files import write_atomically
from ctrwh.core.progress import show_progress
from ctrwh.execution.session import open_session
from ctrwh.storage.project import Project

if TYPE_CHECKING:
    import polars as pl

    from ctrwh.auction.market_source import MarketSource

# The frames of a `Replay`, each with the columns that order its rows within a setting.
SORT_KEYS = {
    "summary": [],
    "verdicts": ["objective"],
    "differences": ["breakdown", "part", "measure"],
    "episodes": ["replication", "episode"],
    "equilibria": ["search", "equilibrium_rank"],
}
TABLES = ["replay_runs", *(f"replay_{name}" for name in SORT_KEYS)]


@dataclass(frozen=True)
class Replay:
    """A stored replay. Each frame holds this run's rows of the table `replay_NAME`."""

    project: Project = field(repr=False)
    run_id: int
    run: dict[str, Any]  # Its row of replay_runs.
    searches: Sequence[str] = field(repr=False)  # Those whose equilibria were requested, as the market spells them.
    overview: ReplaySummary = field(repr=False)
    summary: pl.DataFrame
    verdicts: pl.DataFrame = field(repr=False)
    differences: pl.DataFrame = field(repr=False)
    episodes: pl.DataFrame = field(repr=False)
    equilibria: pl.DataFrame = field(repr=False)

    def save_chart(self, file: str | PathLike[str] | None = None) -> Path:
        """Write the charts as SVG to `file`, by default reports/replay-RUN.svg, and return its path."""
        from ctrwh.auction.figures import render_replay_figure

        path = Path(file or self.project.root / "reports" / f"replay-{self.run_id}.svg")
        with open_session(self.project) as session:
            write_atomically(path, render_replay_figure(session, self.overview))
        return path

    def _repr_html_(self) -> str:
        from ctrwh.auction.figures import render_replay_html

        return render_replay_html(self.overview)


def run_replay(project: Project, market: Any, options: ReplayOptions) -> Replay:
    """Replay `market`, a path or a frame, or with None the warehouse's own market."""
    from ctrwh.auction.market_file import read_market_file
    from ctrwh.auction.market_warehouse import read_warehouse_market
    from ctrwh.pipeline.building import refresh_tables

    with show_progress("Reading the market"):
        if market is None:
            source = read_warehouse_market(project, options.searches)
        else:
            source = read_market_file(project.settings, market, options.searches)
    collections = _simulate_market(project, source, options)
    with project.lock(), show_progress("Publishing the replay"):
        run_id = _store_collections(project, collections)
        refresh_tables(project, TABLES)
        return _read_replay(project, run_id, options, source.requested_searches)


def _simulate_market(project: Project, source: MarketSource, options: ReplayOptions) -> dict[str, pl.DataFrame]:
    """Return the collections to store."""
    import polars as pl

    from ctrwh.auction.accumulator import ResultAccumulator
    from ctrwh.auction.simulation import create_batches, draw_replication, simulate_settings

    with show_progress("Preparing the replay") as report_progress:
        market, names, run = source.prepare_market(options)
        replication_count = options.resolve_replication_count(len(market.sizes))
        batches, auction_settings = create_batches(market), project.settings.auction
        accumulator = ResultAccumulator(market, names, batches, replication_count, source.requested_searches)
        results = simulate_settings(
            batches,
            options.settings,
            (
                draw_replication(market, options.episodes, run["warmup"], options.seed, index)
                for index in range(replication_count)
            ),
            prior_clicks=auction_settings.prior_clicks,
            discount=auction_settings.discount,
            thread_count=project.settings.threads or os.process_cpu_count() or 1,
        )
        with closing(results):
            for index, (replication, setting) in enumerate(product(range(replication_count), options.settings)):
                report_progress(f"Replaying auctions ({index / (replication_count * len(options.settings)):.0%})")
                accumulator.add_results(setting, replication, islice(results, len(batches)))
    run |= {
        "created": datetime.now(UTC).replace(tzinfo=None, microsecond=0),
        "episodes": options.episodes,
        "replications": replication_count,
        "seed": options.seed,
        "prior_clicks": auction_settings.prior_clicks,
        "discount": auction_settings.discount,
        "max_efficiency_loss": auction_settings.max_efficiency_loss,
    }
    columns = {name: value for name, value in run.items() if value is not None}  # The source declares their types.
    return {"replays": pl.DataFrame([columns]), **accumulator.build_collections()}


def _store_collections(project: Project, collections: dict[str, pl.DataFrame]) -> int:
    """Store a replay in one transaction, and return its run_id."""
    import polars as pl

    with project.read_store().transaction() as store:
        run_id = len(store.get_parts("replays")) + 1
        for collection, frame in collections.items():
            path = store.create_part_path(collection)
            frame.with_columns(run_id=pl.lit(run_id, pl.Int32)).write_parquet(path)
            store.add_part(path)
    return run_id


def _read_replay(project: Project, run_id: int, options: ReplayOptions, searches: Sequence[str]) -> Replay:
    import polars as pl

    settings = pl.DataFrame(options.settings).with_row_index("setting_index")
    with open_session(project) as session:
        overview = read_summary(session, run_id)
        frames = {
            name: session.fetch_frame(f"from replay_{name} where run_id = ?", [run_id])
            .join(settings, on=settings.columns[1:])
            .sort("setting_index", *keys)
            .drop("setting_index")
            for name, keys in SORT_KEYS.items()
        }
    return Replay(project, run_id, overview.run, searches, overview, **frames)
