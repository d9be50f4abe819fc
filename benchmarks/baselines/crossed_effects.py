"""What an analyst might write: backfitted effects of words, campaign, ad group and match type under a gamma-Poisson
posterior for each term, with fixed variances and no tree."""

from itertools import pairwise

import numpy as np
import polars as pl
from scipy import sparse
from sklearn.feature_extraction import DictVectorizer

KEYS = ["term", "campaign", "ad_group", "match_type"]
HALF_LIFE_WEEKS, EFFECT_SHAPE, TERM_SHAPE, DAMPING_SHAPE = 12, 3.0, 2.0, 20.0


def get_features(unit: dict[str, str]) -> dict[str, int]:
    words = unit["term"].split()
    names = {*words, *map(" ".join, pairwise(words))} | {f"{key}={unit[key]}" for key in KEYS[1:] if unit[key]}
    return dict.fromkeys(names, 1)


def fit_rates(features: sparse.csr_array, impressions: np.ndarray, clicks: np.ndarray) -> np.ndarray:
    overall = (clicks.sum() + 0.5) / (impressions.sum() + 10)
    log_effects, step = np.zeros(features.shape[1]), 1 / np.sqrt(features.sum(1).mean())
    for _ in range(40):
        expected = overall * np.exp(features @ log_effects) * impressions
        weight = DAMPING_SHAPE / (DAMPING_SHAPE + expected)
        gradient = features.T @ (weight * (clicks - expected)) - EFFECT_SHAPE * log_effects
        curvature = features.T @ (weight * np.maximum(expected, clicks)) + EFFECT_SHAPE
        log_effects += 0.5 * step * gradient / curvature
    return overall * np.exp(features @ log_effects)


def predict_weeks(performance: pl.DataFrame) -> pl.DataFrame:
    """Return `expected`, `impressions` and `clicks` for each term in each week that follows another."""
    rows = performance.drop_nulls("week").group_by("week", *KEYS).agg(pl.col("impressions", "clicks").sum())
    rows = rows.filter(pl.col("impressions") > 0).with_columns(pl.col(KEYS).fill_null(""))
    units = rows.select(KEYS).unique().sort(KEYS).with_row_index("unit")
    rows, term_index = rows.join(units, on=KEYS), units["term"].rank("dense").to_numpy() - 1
    features = sparse.csr_array(DictVectorizer().fit_transform(map(get_features, units.iter_rows(named=True))))
    long, short, scored, previous = np.zeros((2, len(units))), np.zeros((2, len(units))), [], None
    for (week,), current in rows.sort("week").group_by("week", maintain_order=True):
        index = current["unit"].to_numpy()
        if previous and (week - previous).days == 7:
            rate = fit_rates(features, *long)
            term_clicks, term_expected = (np.bincount(term_index, counts) for counts in (long[1], rate * long[0]))
            rate *= ((TERM_SHAPE + term_clicks) / (TERM_SHAPE + term_expected))[term_index]
            for counts, shape in ((long, 8), (short, 12)):
                rate *= (shape + counts[1]) / (shape + rate * counts[0])
            scored.append(
                current.with_columns(expected=np.minimum(rate[index], 0.9) * current["impressions"].to_numpy())
            )
        long, short, previous = long * 0.5 ** (1 / HALF_LIFE_WEEKS), short * 0.5, week
        for counts in (long, short):
            counts[:, index] += current.select("impressions", "clicks").to_numpy().T
    return pl.concat(scored).group_by("week", "term").agg(pl.col("expected", "impressions", "clicks").sum())
