"""Synthetic logs shaped like the 2006 paper's: a large tree, a third of it active, and one row per term and week."""

from datetime import timedelta
from pathlib import Path

import numpy as np
import polars as pl

from ctrwh.demo.market import FIRST_WEEK, Tree

PAPER_TERMS = 5_400_000
ACTIVE_SHARE = 1.7 / 5.4


def write_logs(directory: Path, terms: int, weeks: int) -> list[Path]:
    """Write hierarchy.parquet and a file a week, unless they are there, and return the weeks' files."""
    files = [directory / f"week-{number:03}.parquet" for number in range(weeks)]
    if not all(file.exists() for file in files):
        directory.mkdir(parents=True, exist_ok=True)
        rng = np.random.default_rng(0)
        tree = Tree(terms, rng)
        tree.names.write_parquet(directory / "hierarchy.parquet")
        active = rng.permutation(terms)[: round(terms * ACTIVE_SHARE)]
        text, rate = tree.names["term"].gather(active), np.minimum(tree.rate[active], 0.9)
        volume = np.minimum(0.55 * (1 + rng.pareto(0.9, len(active))), 1e6)
        for number, file in enumerate(files):
            impressions = rng.poisson(volume)
            rows = pl.DataFrame({"term": text, "impressions": impressions, "clicks": rng.binomial(impressions, rate)})
            week = pl.lit(FIRST_WEEK + timedelta(weeks=number)).alias("week")
            rows.filter(pl.col("impressions") > 0).select(week, pl.all()).write_parquet(file)
    return files


def concatenate_weeks(files: list[Path]) -> Path:
    """The weeks as one file."""
    path = files[0].with_name(f"first-{len(files)}-weeks.parquet")
    if not path.exists():
        pl.scan_parquet(files).sink_parquet(path)
    return path


def replicate_terms(file: Path, times: int) -> Path:
    """Logs or a hierarchy, several times over under other names. Every method's error stays as it was."""
    path = file.with_name(f"{times}-times-{file.name}")
    if not path.exists():
        pl.concat(
            pl.scan_parquet(file).with_columns(pl.col(pl.String) + f" {copy}") for copy in range(times)
        ).sink_parquet(path)
    return path
