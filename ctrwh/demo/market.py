"""A seeded, synthetic marketplace whose true tree, rates and position biases are known."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl
import pyarrow.parquet as pq

from ctrwh.demo.details import add_details, draw_products
from ctrwh.demo.vocabulary import generate_names

FIRST_WEEK = date(2026, 1, 5)
FAN_OUT = (5.9, 5.6, 7.2, 3.4)  # Children per node, from level 4 down, as in the paper's tree.
LOG_RATE_SD = (0.45, 0.35, 0.3, 0.25, 0.25)  # Of the log rate, from level 4 down to the term.
MEDIAN_RATE = 0.05
POSITION_BIAS = (1.0, 0.62, 0.43, 0.31, 0.24)
MATCH_TYPES = {"exact": 1.0, "phrase": 0.8, "broad": 0.6}  # With their effect on the rate.
VOLUME_PARETO_INDEX = 0.85  # Of searches per week.
LATE_START_SHARE = 0.2
WEEKLY_DRIFT_SD = 0.04


@dataclass(frozen=True)
class Market:
    performance: Path
    bids: Path
    hierarchy: Path  # The true tree.
    truth: Path  # week, term, true_ctr: the expected rate in position 1 on an exact match.


def generate_market(
    directory: str | PathLike[str],
    terms: int = 20_000,
    weeks: int = 13,
    seed: int = 0,
    first_week: date = FIRST_WEEK,
    shocks: Sequence[float] = (),
    detailed: bool = False,
) -> Market:
    """Write a market's files. The same arguments give the same rows, and memory does not grow with `weeks`.

    `shocks` multiply the rates of the highest-volume terms in the last week, one each. `detailed` adds the columns
    of `add_details`, and leaves the impressions, clicks and cost of every ad as they are without it.
    """
    directory = Path(directory)
    directory.mkdir(parents=True, exist_ok=True)
    market = Market(*(directory / f"{name}.parquet" for name in ("performance", "bids", "hierarchy", "truth")))
    rng = np.random.default_rng(seed)
    tree = Tree(terms, rng)
    ads = Ads(tree, rng)
    tree.names.write_parquet(market.hierarchy)
    ads.get_attributes(np.arange(len(ads.term))).select("term", "advertiser", "bid").write_parquet(market.bids)

    volume = np.minimum(0.3 * (1 + rng.pareto(VOLUME_PARETO_INDEX, terms)), 2e4)
    start_weeks = np.where(rng.random(terms) < LATE_START_SHARE, rng.integers(weeks, size=terms), 0)
    drift, products = np.zeros(terms), draw_products(tree.names, np.random.default_rng([seed, 1]))
    writers: dict[Path, pq.ParquetWriter] = {}
    for week_index in range(weeks):
        week = pl.lit(first_week + timedelta(weeks=week_index)).alias("week")
        drift = (
            0.95 * drift + rng.normal(0, WEEKLY_DRIFT_SD, terms) + tree.draw_node_effects(1, WEEKLY_DRIFT_SD / 2, rng)
        )
        if week_index == weeks - 1:
            drift[np.argsort(-volume * (start_weeks == 0))[: len(shocks)]] += np.log(shocks)
        searches = rng.poisson(volume * rng.gamma(20, 1 / 20, terms) * (start_weeks <= week_index))
        performance, truth = ads.simulate_week(searches, tree.rate * np.exp(drift), rng)
        if detailed:
            performance = add_details(performance, products, np.random.default_rng([seed, 2, week_index]))
        for path, rows in zip((market.performance, market.truth), (performance, truth), strict=True):
            table = rows.select(week, pl.all()).to_arrow()
            if path not in writers:
                writers[path] = pq.ParquetWriter(path, table.schema)
            writers[path].write_table(table, row_group_size=2**17)
    for writer in writers.values():
        writer.close()
    return market


class Tree:
    """Terms under four levels of clusters, each of which shifts the rate of all that lies below it."""

    def __init__(self, terms: int, rng: np.random.Generator) -> None:
        sizes = [max(round(terms / np.prod(FAN_OUT[depth:])), min(3, terms)) for depth in range(4)] + [terms]
        parents = [
            np.sort(np.r_[np.arange(above), rng.integers(above, size=below - above)])
            for above, below in pairwise(sizes)
        ]
        self.names = generate_names(parents, sizes[0], rng)
        self.node = [np.arange(terms)]  # Each term's ancestor, from level 4 down to the term itself.
        for parent in reversed(parents):
            self.node.insert(0, parent[self.node[0]])
        self.rate = MEDIAN_RATE * np.exp(
            sum(self.draw_node_effects(depth, sd, rng) for depth, sd in enumerate(LOG_RATE_SD))
        )

    def draw_node_effects(self, depth: int, sd: float, rng: np.random.Generator) -> np.ndarray:
        """Return a normal draw for each term, which all terms under the same node at `depth` share."""
        return rng.normal(0, sd, self.node[depth][-1] + 1)[self.node[depth]]


class Ads:
    """Advertisers each bid on part of one node's terms. A few bid across the market, and some bids are random."""

    ADVERTISERS_PER_NODE = (2, 2, 2, 2)  # Advertisers, from level 4 down.
    COVERAGE = (0.1, 0.25, 0.5, 0.7)  # The share of its node's terms on which each bids.

    def __init__(self, tree: Tree, rng: np.random.Generator) -> None:
        terms, advertisers = len(tree.rate), 1
        term_indexes = np.arange(terms)
        pairs = [term_indexes[rng.random(terms) < 0.3] << 32]  # Advertiser 0 is a general store.
        for node, advertisers_per_node, coverage in zip(
            tree.node, self.ADVERTISERS_PER_NODE, self.COVERAGE, strict=False
        ):
            for _ in range(advertisers_per_node):
                pairs.append((term_indexes << 32 | advertisers + node)[rng.random(terms) < coverage])
                advertisers += node[-1] + 1
        random_terms = term_indexes[rng.random(terms) < 0.2]
        pairs.append(random_terms << 32 | rng.integers(advertisers, size=len(random_terms)))
        pairs.append(np.setdiff1d(term_indexes, np.concatenate(pairs) >> 32) << 32)
        pair = np.unique(np.concatenate(pairs))
        self.tree, self.term, self.advertiser = tree, pair >> 32, pair & 0xFFFFFFFF
        self.quality = np.exp(rng.normal(0, 0.2, advertisers)[self.advertiser] + rng.normal(0, 0.15, len(pair)))
        self.bid = np.maximum(
            np.exp(tree.draw_node_effects(1, 0.5, rng)[self.term] + rng.normal(-0.3, 0.4, len(pair))), 0.05
        ).round(2)

    def get_attributes(self, ad: np.ndarray) -> pl.DataFrame:
        names = self.tree.names[self.term[ad]]
        return names.select(
            "term",
            advertiser="advertiser " + pl.Series(self.advertiser[ad] + 1).cast(pl.String),
            campaign="level4",
            ad_text=pl.format("Shop our {} range", "level2"),
            bid=self.bid[ad],
        )

    def simulate_week(
        self, searches: np.ndarray, rate: np.ndarray, rng: np.random.Generator
    ) -> tuple[pl.DataFrame, ...]:
        """Return one week's performance rows, and the true in-scope rate of each term that was searched."""
        ad = np.flatnonzero(searches[self.term] > 0)
        score = self.bid[ad] * self.quality[ad] * rng.lognormal(0, 0.3, len(ad))  # Better ads tend to sit higher.
        order = np.lexsort((-score, self.term[ad]))
        ad, score = ad[order], score[order]
        term = self.term[ad]
        slot = np.arange(len(ad)) - np.searchsorted(term, term)
        next_score = np.where(np.r_[term[1:] == term[:-1], False], np.roll(score, -1), 0)
        price = np.maximum(self.bid[ad] * next_score / score, 0.05)
        clickability = np.minimum(rate[term] * self.quality[ad], 0.9)
        truth = self.tree.names[term[slot == 0]].select("term", true_ctr=clickability[slot == 0])

        by_match = rng.multinomial(searches, [0.75, 0.15, 0.1])
        row, match = np.nonzero(by_match[term] * (slot < len(POSITION_BIAS))[:, None])
        impressions = by_match[term[row], match]
        click_probability = (
            clickability[row] * np.take(POSITION_BIAS, slot[row]) * np.take([*MATCH_TYPES.values()], match)
        )
        clicks = rng.binomial(impressions, click_probability)
        rows = self.get_attributes(ad[row]).with_columns(
            position=slot[row] + 1,
            match_type=pl.Series([*MATCH_TYPES]).gather(match),
            impressions=impressions,
            clicks=clicks,
            cost=(clicks * price[row]).round(2),
            conversions=rng.binomial(clicks, 0.06),
        )
        return rows, truth
