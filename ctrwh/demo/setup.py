"""Generating, loading and building the demo."""

import json
from datetime import date, timedelta
from typing import TYPE_CHECKING

from ctrwh.checks.validator import start_workers
from ctrwh.core.errors import CtrwhError, UsageError
from ctrwh.core.files import write_atomically
from ctrwh.core.progress import show_progress
from ctrwh.loading import load_files
from ctrwh.pipeline.building import build_warehouse
from ctrwh.storage.project import Project

if TYPE_CHECKING:
    from ctrwh.demo.market import Market

SOURCE = "synthetic"
PARAMETERS_FILE = "synthetic/recipe.json"
MIN_TERM_COUNT = 10
CTR_SHOCKS = (1, 0.55, 1, 1, 1.7, 1, 0.4)  # Three changes for the last week's report to find.


def create_demo(project: Project, term_count: int, week_count: int, seed: int, true_tree: bool) -> Market:
    """See `Warehouse.demo`."""
    if term_count < MIN_TERM_COUNT or week_count < 1 or seed < 0:
        raise UsageError(f"A demo takes at least {MIN_TERM_COUNT} terms, at least 1 week, and a seed of 0 or more.")
    start_workers(project)
    from ctrwh.demo.market import generate_market

    today, path = date.today(), project.root / PARAMETERS_FILE
    requested = {"terms": term_count, "weeks": week_count, "seed": seed, "true_tree": true_tree}
    parameters = {"market": requested, "first_week": str(today - timedelta(days=today.weekday(), weeks=week_count))}
    with project.lock():
        if project.read_store().parts:
            parameters = json.loads(path.read_bytes()) if path.exists() else {}
            if parameters.get("market") != requested:
                raise CtrwhError(
                    f"{project.root} holds other data, and a demo would mix with it. Name a new directory."
                )
        write_atomically(path, json.dumps(parameters))
        with show_progress("Generating a synthetic market"):
            first_week = date.fromisoformat(str(parameters["first_week"]))
            market = generate_market(path.parent, term_count, week_count, seed, first_week, CTR_SHOCKS, detailed=True)
        load_files(project, market.performance, market.bids, *[market.hierarchy] * true_tree, source=SOURCE)
        build_warehouse(project)
    return market
