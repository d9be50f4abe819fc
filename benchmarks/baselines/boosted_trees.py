"""What a data scientist would try instead of method 11: LightGBM on the ten predictions and discounted history."""

from datetime import date

import lightgbm
import numpy as np
import polars as pl

DISCOUNTS = (0.3, 0.7, 0.9, 1.0)  # What is left of a count after a week.
LEVELS = ("term", "level1", "level2", "level3", "level4")
OPTIONS = {"objective": "poisson", "learning_rate": 0.1, "num_leaves": 15, "min_data_in_leaf": 100, "verbose": -1}
ROUNDS = 120


def features(warehouse) -> pl.DataFrame:
    """For each term-week in scope: its counts, the ten predictions, and earlier weeks' counts at each level."""
    counts = warehouse.sql(
        "select week, term, level1, level2, level3, level4, impressions, clicks"
        " from term_weeks left join term_clusters using (term) order by week, term"
    )
    week = ((counts["week"] - counts["week"].min()).dt.total_days() // 7).to_numpy()
    history = {}
    for level in LEVELS:
        node = counts[level].fill_null("").rank("dense").to_numpy()
        for discount in DISCOUNTS:
            shown, clicked = (
                _faded(counts[name].to_numpy(), week, node, discount) for name in ("impressions", "clicks")
            )
            history[f"x_{level}_{discount}_impressions"] = shown
            history[f"x_{level}_{discount}_rate"] = clicked / np.where(shown > 0, shown, np.nan)
    ten = warehouse.sql(
        "select week, term, 'x_' || method as method, predicted_ctr from predictions where method between 1 and 10"
    )
    wide = ten.pivot("method", index=["week", "term"], sort_columns=True)
    return counts.with_columns(**history).join(wide, on=["week", "term"], maintain_order="left")


def _faded(count: np.ndarray, week: np.ndarray, node: np.ndarray, discount: float) -> np.ndarray:
    memory, before = np.zeros(node.max() + 1), np.zeros(len(count))
    for each in range(week.max() + 1):
        rows = week == each
        before[rows] = memory[node[rows]]
        memory = discount * memory + np.bincount(node[rows], count[rows], len(memory))
    return before


def predict(warehouse, first_week: date) -> pl.DataFrame:
    """Week, term and predicted_ctr from `first_week` on, from a model trained anew on all the weeks before each."""
    rows, made = features(warehouse), []
    for (week,), scored in rows.filter(pl.col("week") >= first_week).group_by("week"):
        past = rows.filter(pl.col("week") < week)
        rate, weight = (past["clicks"] / past["impressions"]).to_numpy(), past["impressions"].to_numpy()
        model = lightgbm.train(OPTIONS, lightgbm.Dataset(past.select("^x_.*$").to_numpy(), rate, weight=weight), ROUNDS)
        made.append(scored.select("week", "term", predicted_ctr=model.predict(scored.select("^x_.*$").to_numpy())))
    return pl.concat(made)
