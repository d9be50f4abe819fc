"""Small synthetic accounts for the tests of method 11."""

from datetime import date, timedelta
from itertools import product

import numpy as np
import polars as pl

import ctrwh

FIRST_WEEK = date(2026, 1, 5)
TABLES = ["predictions", "pooled.predictions", "pooled.expected_clicks", "forecast"]
PRODUCTS = ["boots", "sandals", "slippers", "trainers", "loafers", "clogs", "wellingtons", "brogues"]
COLOURS = ["black", "brown", "green", "white", "yellow", "purple"]
QUALIFIER_EFFECTS = {"sale": 1, "online": 1, "kids": 1, "wide": 1, "acme": 5, "free": 0.25}


def get_week(index):
    return FIRST_WEEK + timedelta(weeks=index)


def generate_marketplace(week_count, term_count=60, seed=0):
    """Return weekly rows of two advertisers who trade positions 1 and 2, and the tree that their rates follow."""
    generator, term_index = np.random.default_rng(seed), np.arange(term_count)
    ctr = 0.06 * generator.lognormal(0, 0.6, term_count)[term_index // 12] * generator.lognormal(0, 0.3, term_count)
    terms, weeks = pl.DataFrame({"term": [f"term {index}" for index in term_index]}), []
    for week_index in range(week_count):
        top_advertiser = generator.integers(2, size=term_count)
        for advertiser in (0, 1):
            position = 1 + (top_advertiser != advertiser)
            impressions = generator.poisson(generator.lognormal(3, 1.5, term_count))
            weeks.append(
                terms.with_columns(
                    week=get_week(week_index),
                    advertiser=pl.lit(f"shop {advertiser}"),
                    position=position,
                    impressions=impressions,
                    clicks=generator.binomial(impressions, ctr / position),
                )
            )
    tree = terms.with_columns(level1=pl.Series(term_index // 3).cast(str), level2=pl.Series(term_index // 12).cast(str))
    return pl.concat(weeks).filter(pl.col("impressions") > 0), tree


def generate_account(week_count=1, log_volume=4.5, seed=0):
    """Return one advertiser's weekly rows, with `true_ctr`: 2%, times the qualifier's effect, times 2 in the campaign
    `Top` and 0.5 on broad match. Conversion rates are 5%, or 20% with the word `acme`. Every third term is left out."""
    generator, rows = np.random.default_rng(seed), []
    for index, (colour, item, qualifier) in enumerate(product(COLOURS, PRODUCTS, QUALIFIER_EFFECTS)):
        if (index + index // len(QUALIFIER_EFFECTS)) % 3:
            for campaign, match_type in generator.permutation(list(product(["Top", "Rest"], ["exact", "broad"])))[:2]:
                ctr = 0.02 * QUALIFIER_EFFECTS[qualifier] * (1 + (campaign == "Top")) / (1 + (match_type == "broad"))
                term, conversion_rate = f"{colour} {item} {qualifier}", 0.2 if qualifier == "acme" else 0.05
                rows += [
                    (get_week(week), term, str(campaign), str(match_type), ctr, conversion_rate)
                    for week in range(week_count)
                ]
    frame = pl.DataFrame(rows, ["week", "term", "campaign", "match_type", "true_ctr", "true_rate"], orient="row")
    impressions = 1 + generator.poisson(generator.lognormal(log_volume, 1.2, len(frame)))
    clicks = generator.binomial(impressions, frame["true_ctr"])
    conversions = generator.binomial(clicks, frame["true_rate"])
    return frame.with_columns(
        impressions=impressions,
        clicks=clicks,
        cost=clicks * 2.0,
        conversions=conversions,
        conversion_value=conversions * 50.0,
    )


def load_rows(warehouse, name, rows, **options):
    path = warehouse.root.parent / f"{warehouse.root.name}-{name}.csv"
    rows.drop("true_ctr", "true_rate", strict=False).write_csv(path)
    warehouse.load(path, **options)
    return path


def build_warehouse(directory, *frames, tables=TABLES, settings=None):
    warehouse = ctrwh.open(directory, settings)
    for index, rows in enumerate(frames):
        load_rows(warehouse, index, rows)
    warehouse.build(tables, skip_checks=True)
    return warehouse
