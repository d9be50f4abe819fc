"""Synthetic markets with a planted four-level tree, from five unlike generators.

specialists  Bids only. Each advertiser bids on a share of one branch, and strays. A few bid on everything.
portfolios   Bids only, and sparse. Each term draws a few bidders, and an advertiser serves several unrelated branches.
wanderers    Bids only. Advertisers of very unequal sizes start at a term, and bid less often the further from it.
demo         The bids and the terms' words of `ctrwh demo`.
account      One advertiser and no bids. Words, keywords, ad groups and campaigns hint at the tree, with misfiling.
"""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ctrwh.demo.market import Ads, Tree

BRANCHING = (3.4, 7.2, 5.6, 5.9)
WEEKS = 3


@dataclass
class Market:
    paths: np.ndarray  # Level by term: the planted cluster. Each cluster's terms are contiguous.
    terms: pl.DataFrame  # term, and whichever of campaign, ad_group and keyword the market has.
    bids: pl.DataFrame  # term, advertiser.
    ctr: np.ndarray
    impressions: np.ndarray  # Week by term.
    clicks: np.ndarray

    def performance(self) -> pl.DataFrame:
        weeks = (
            self.terms.with_columns(week=pl.date(2025, 1, 6 + 7 * week), impressions=shown, clicks=clicked)
            for week, (shown, clicked) in enumerate(zip(self.impressions, self.clicks, strict=True))
        )
        return pl.concat(weeks).filter(pl.col("impressions") > 0)

    def scale_traffic(self, factor: int) -> Market:
        """Return the market with more traffic, so that less of a prediction's error is noise and more is the tree's."""
        impressions = self.impressions * factor
        return replace(self, impressions=impressions, clicks=np.random.default_rng(0).binomial(impressions, self.ctr))


def generate_tree(rng: np.random.Generator, terms: int, unevenness: float) -> np.ndarray:
    """Return a tree of about the paper's sizes, with lognormal numbers of children."""
    levels, cluster = [], np.arange(terms)
    for mean in BRANCHING:
        nodes = cluster[-1] + 1
        children = np.maximum(1, np.rint(mean * rng.lognormal(-(unevenness**2) / 2, unevenness, nodes))).astype(int)
        cluster = np.repeat(np.arange(nodes), children)[:nodes][cluster]
        levels.append(cluster)
    return np.array(levels)


def simulate_traffic(rng, paths, terms, bids, effect_sds, volume) -> Market:
    """Give every cluster and term an effect on the CTR, and draw some weeks of traffic."""
    count = paths.shape[1]
    effects = sum(rng.normal(0, sd, count)[level] for level, sd in zip(paths, effect_sds, strict=True))
    ctr = np.minimum(0.6, np.exp(-3.0 + effects + rng.normal(0, 0.2, count)))
    impressions = rng.poisson(rng.lognormal(volume, 1.3, count), (WEEKS, count))
    impressions[0] = np.maximum(impressions[0], 1)
    names = terms["term"].gather(bids[0])
    table = pl.DataFrame({"term": names, "advertiser": format_ids("adv", bids[1])}).unique(maintain_order=True)
    return Market(paths, terms, table, ctr, impressions, rng.binomial(impressions, ctr))


def format_ids(prefix: str, numbers: np.ndarray) -> pl.Series:
    return prefix + pl.Series(numbers).cast(pl.String)


def generate_id_terms(rng: np.random.Generator, terms: int) -> pl.DataFrame:
    return pl.DataFrame({"term": format_ids("kw", rng.permutation(terms))})


def specialists(terms: int, seed: int) -> Market:
    rng = np.random.default_rng(seed)
    paths = generate_tree(rng, terms, 0.5)
    bids, advertisers = [], 0
    for level, per_cluster, coverage in zip(paths, (0.9, 3, 4, 5), (0.8, 0.45, 0.25, 0.12), strict=True):
        sizes = np.bincount(level)
        home = rng.integers(0, len(sizes), int(per_cluster * len(sizes)))
        bidder = np.repeat(np.arange(len(home)), sizes[home])
        offset = np.arange(len(bidder)) - (np.cumsum(sizes[home]) - sizes[home])[bidder]
        term = (np.cumsum(sizes) - sizes)[home][bidder] + offset
        term = np.where(rng.random(len(term)) < 0.1, rng.integers(0, terms, len(term)), term)
        bids.append(np.array([term, advertisers + bidder])[:, rng.random(len(term)) < coverage])
        advertisers += len(home)
    for generalist, share in enumerate((1.0, 0.2, 0.05)):
        term = np.flatnonzero(rng.random(terms) < share)
        bids.append(np.array([term, np.full(len(term), advertisers + generalist)]))
    return simulate_traffic(rng, paths, generate_id_terms(rng, terms), np.hstack(bids), (0.25, 0.35, 0.35, 0.4), 2.6)


def portfolios(terms: int, seed: int) -> Market:
    rng = np.random.default_rng(seed)
    paths = generate_tree(rng, terms, 0.8)
    term = np.repeat(np.arange(terms), 1 + rng.negative_binomial(3, 3 / 7.5, terms))
    level = rng.choice(4, len(term), p=(0.25, 0.35, 0.25, 0.15))
    source = np.where(rng.random(len(term)) < 0.15, rng.integers(0, terms, len(term)), term)
    pool = np.array([2, 4, 6, 10])
    seats = (paths[:, -1] + 1) * pool
    seat = (np.cumsum(seats) - seats)[level] + paths[level, source] * pool[level]
    seat += (pool[level] * rng.random(len(term)) ** 2).astype(int)
    holder = (seats.sum() * rng.random(seats.sum()) ** 1.5).astype(int)
    return simulate_traffic(
        rng, paths, generate_id_terms(rng, terms), np.array([term, holder[seat]]), (0.2, 0.3, 0.4, 0.45), 3.0
    )


def wanderers(terms: int, seed: int) -> Market:
    rng = np.random.default_rng(seed)
    paths = generate_tree(rng, terms, 0.4)
    budgets = np.minimum(5 * (1 + rng.pareto(1.3, terms // 3)), terms / 20).astype(int)
    bidder = np.repeat(np.arange(len(budgets)), budgets)
    home = rng.integers(0, terms, len(budgets))[bidder]
    reach = np.log(budgets[bidder] / 4) / np.log(6) + rng.normal(0.3, 0.8, len(bidder))
    cluster = np.vstack([paths, np.zeros(terms, int)])
    level = np.where(rng.random(len(bidder)) < 0.1, 4, np.clip(np.rint(reach), 0, 4)).astype(int)
    term = np.empty(len(bidder), int)
    for number, nodes in enumerate(cluster):
        node = nodes[home[level == number]]
        term[level == number] = rng.integers(np.searchsorted(nodes, node), np.searchsorted(nodes, node, "right"))
    return simulate_traffic(
        rng, paths, generate_id_terms(rng, terms), np.array([term, bidder]), (0.3, 0.3, 0.3, 0.3), 2.4
    )


def demo(terms: int, seed: int) -> Market:
    rng = np.random.default_rng(seed)
    tree = Tree(terms, rng)
    ads = Ads(tree, rng)
    bids = np.array([ads.term, ads.advertiser])
    return simulate_traffic(
        rng, np.array(tree.node[3::-1]), tree.names.select("term"), bids, (0.25, 0.3, 0.35, 0.45), 2.0
    )


def account(terms: int, seed: int) -> Market:
    rng = np.random.default_rng(seed)
    paths = generate_tree(rng, terms, 0.6)

    def draw_noisy_clusters(level: int, share: float) -> np.ndarray:
        return paths[level, np.where(rng.random(terms) < share, rng.integers(0, terms, terms), np.arange(terms))]

    def drop_at_random(words: pl.Series, share: float) -> pl.Series:
        return words.scatter(np.flatnonzero(rng.random(terms) > share), None)

    words = []
    for level, share in zip(paths, (0.7, 0.65, 0.5, 0.4), strict=True):
        synonyms = rng.integers(0, terms // 2, (level[-1] + 1, 2))  # One vocabulary, so words have several senses.
        words.append(drop_at_random(format_ids("w", synonyms[level, (rng.random(terms) < 0.25).astype(int)]), share))
    words.append(drop_at_random(format_ids("buy", rng.zipf(1.6, terms) % 200), 0.7))
    words.append(format_ids("x", rng.permutation(terms)))
    group = draw_noisy_clusters(2, 0.15)
    table = pl.select(
        term=pl.concat_str(words, separator=" ", ignore_nulls=True),
        advertiser=pl.lit("shop"),
        campaign=format_ids(
            "campaign", rng.integers(0, max(2, terms // 2500), terms)[paths[3]][np.searchsorted(paths[2], group)]
        ),
        ad_group=format_ids("group", group * 2 + rng.integers(0, 2, terms)),
        keyword=drop_at_random(format_ids("k", draw_noisy_clusters(1, 0.2) * 3 + rng.integers(0, 3, terms)), 0.6),
    )
    return simulate_traffic(rng, paths, table, np.zeros((2, 0), int), (0.3, 0.35, 0.3, 0.3), 2.8)


GENERATORS = {each.__name__: each for each in (specialists, portfolios, wanderers, demo, account)}


def compute_gain(market: Market, paths: np.ndarray) -> float:
    """Return how far method 5 on this tree lowers the RMSE to the true CTR, against method 1."""
    first = fifth = 0.0
    for week in range(WEEKS - 1):
        shown, clicked = market.impressions[week], market.clicks[week]
        overall = clicked.sum() / shown.sum()
        rates = weights = 0.0
        for level, cluster in enumerate(paths, 1):
            others = np.bincount(cluster, shown)[cluster] - shown
            weight = (others > 0) / 2**level
            rates += weight * (np.bincount(cluster, clicked)[cluster] - clicked) / np.maximum(others, 1)
            weights += weight
        predicted = np.where(weights > 0, rates / np.maximum(weights, 1e-9), overall)
        scored = market.impressions[week + 1] > 0
        first += ((overall - market.ctr)[scored] ** 2).sum()
        fifth += ((predicted - market.ctr)[scored] ** 2).sum()
    return 1 - (fifth / first) ** 0.5
