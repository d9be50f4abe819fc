"""A small synthetic account for the tests of `evaluate`."""

from datetime import date, timedelta

import numpy as np
import polars as pl

import ctrwh


def get_week(index):
    return date(2026, 1, 5) + timedelta(weeks=index)


def make_account(weeks, term_count=60):
    """Return weekly rows, and the hierarchy that their rates follow."""
    rng, indexes = np.random.default_rng(0), np.arange(term_count)
    ctr = 0.06 * rng.lognormal(0, 0.6, term_count)[indexes // 12] * rng.lognormal(0, 0.3, term_count)
    terms, frames = pl.DataFrame({"term": [f"term {index}" for index in indexes]}), []
    for index in range(weeks):
        impressions = rng.poisson(rng.lognormal(3, 1.5, term_count))
        clicks = rng.binomial(impressions, ctr)
        frames.append(terms.with_columns(week=get_week(index), position=1, impressions=impressions, clicks=clicks))
    tree = terms.with_columns(level1=pl.Series(indexes // 3).cast(str), level2=pl.Series(indexes // 12).cast(str))
    return pl.concat(frames).filter(pl.col("impressions") > 0), tree


def load_rows(warehouse, rows):
    warehouse.root.mkdir(exist_ok=True)
    path = warehouse.root / f"file-{len(warehouse.project.read_store().loads)}.parquet"
    rows.write_parquet(path)
    warehouse.load(path)


def build_warehouse(directory, *frames, tables=("predictions", "method_ranking"), settings=None):
    warehouse = ctrwh.open(directory, settings)
    for rows in frames:
        load_rows(warehouse, rows)
    warehouse.build(tables, skip_checks=True)
    return warehouse
