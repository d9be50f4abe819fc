"""Accumulation of the simulation's results into the collections that a replay stores."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np
import polars as pl

from ctrwh.auction.market import Market
from ctrwh.auction.mechanisms import get_mechanism
from ctrwh.auction.options import AuctionSetting
from ctrwh.auction.simulation import Batch, BatchResult, choose_checkpoints

MAX_NAMED_ADVERTISERS = 50
MAX_DETAILED_SEARCHES = 1000
EPISODE_MEASURES = ["revenue", "expected_revenue", "efficiency"]
PHASE_MEASURES = [*EPISODE_MEASURES, "expected_equilibrium_revenue", "equilibrium_efficiency"]
THEOREM_MEASURES = ["equilibrium_revenue", "equilibrium_revenue_without_bonus"]
EQUILIBRIUM_COLUMNS = [
    "estimate",
    "bonus",
    "equilibrium_rank",
    "equilibrium_bid",
    "equilibrium_price",
    "equilibrium_revenue",
]
PHASES = ("all", "early", "late")


class ResultAccumulator:
    def __init__(
        self,
        market: Market,
        names: pl.DataFrame,
        batches: Sequence[Batch],
        replication_count: int,
        requested_searches: Sequence[str],
    ) -> None:
        """`names` has each ad's `search` and `ad`. The equilibria of `requested_searches` are always kept."""
        self._market, self._names = market, names
        self._ad_order = np.argsort(np.concatenate([batch.ad_indexes for batch in batches]))
        # The intervals need independent draws: the replications or, if there is only one, its batches.
        self._draw_count = 1 if replication_count > 1 else len(batches)
        batch_indexes = np.repeat(np.arange(len(batches)), [len(batch.ad_indexes) for batch in batches])
        self._ad_draws = batch_indexes[self._ad_order] % self._draw_count
        self._breakdowns = {"true rank": self._group_by_rank(), "advertiser": self._group_by_advertiser()}
        top_searches = np.argsort(-market.weight[market.offsets[:-1]], kind="stable")[:MAX_DETAILED_SEARCHES]
        is_requested = names["search"].is_in(list(requested_searches)).to_numpy()
        self._is_detailed = np.isin(market.search, top_searches) | is_requested
        self._frames: defaultdict[str, list[pl.DataFrame]] = defaultdict(list)

    def build_collections(self) -> dict[str, pl.DataFrame]:
        return {collection: pl.concat(frames) for collection, frames in self._frames.items()}

    def add_results(self, setting: AuctionSetting, replication: int, results: Iterable[BatchResult]) -> None:
        """Add the result of each batch, in order, for one setting in one `replication`, which counts from 0."""
        episode_totals, phase_means, theorem_revenues, ad_columns = np.zeros(3), [], [], []
        for result in results:
            episode_totals = episode_totals + result.episode_totals
            phase_means.append(_compute_phase_means(result))
            theorem_revenues.append(result.theorem_revenues)
            ad_columns.append(result.ads)
        ads = {
            name: np.concatenate([columns[name] for columns in ad_columns])[self._ad_order] for name in ad_columns[0]
        }

        samples = self._build_samples(np.array(phase_means), np.array(theorem_revenues), ads)
        frames = {
            "replayed_samples": samples.with_columns(
                pl.col("draw").cast(pl.Int32) + replication + 1, is_oracle=get_mechanism(setting.mechanism).is_oracle
            ),
            "replayed_episodes": pl.DataFrame(episode_totals, EPISODE_MEASURES, orient="row").with_columns(
                replication=pl.lit(replication + 1, pl.Int32), episode=pl.int_range(1, pl.len() + 1, dtype=pl.Int32)
            ),
        }
        if replication == 0:
            columns = {"bid": self._market.bid} | {name: ads[name] for name in EQUILIBRIUM_COLUMNS}
            is_stored = self._is_detailed & (self._market.bid >= setting.reserve)
            frames["replayed_equilibria"] = self._names.hstack(pl.DataFrame(columns)).filter(is_stored)
        for collection, frame in frames.items():
            self._frames[collection].append(
                frame.with_columns(**{key: pl.lit(value) for key, value in setting._asdict().items()})
            )

    def _build_samples(
        self, phase_means: np.ndarray, theorem_revenues: np.ndarray, ads: dict[str, np.ndarray]
    ) -> pl.DataFrame:
        """Return each draw's estimate of the whole market's totals. The first two arrays have a row for each batch."""
        draw_count, frames = self._draw_count, []
        phase_means, theorem_revenues = (
            array.sum(axis=0, keepdims=True) if draw_count == 1 else array * draw_count
            for array in (phase_means, theorem_revenues)
        )
        for index, phase in enumerate(PHASES):
            columns = dict(zip(PHASE_MEASURES, phase_means[:, index].T, strict=True))
            if phase == "all":
                columns |= zip(THEOREM_MEASURES, theorem_revenues.T, strict=True)
            frames.append(
                pl.DataFrame({"draw": np.arange(draw_count), "breakdown": "episodes", "part": phase, **columns})
            )
        for breakdown, (ad_parts, parts) in self._breakdowns.items():
            cells = self._ad_draws * len(parts) + ad_parts
            columns = {
                name: np.bincount(cells, ads[name], draw_count * len(parts)) * draw_count
                for name in ("expected_revenue", "efficiency")
            }
            keys = {
                "draw": np.arange(draw_count).repeat(len(parts)),
                "breakdown": breakdown,
                "part": parts * draw_count,
            }
            frames.append(pl.DataFrame(keys | columns))
        return pl.concat(frames, how="diagonal")

    def _group_by_rank(self) -> tuple[np.ndarray, list[str]]:
        """Return each ad's group by its rank at its mean clickability, and the groups' names."""
        groups = np.searchsorted([1, 2, 5], self._market.compute_ranks())
        return groups, ["1", "2", "3 to 5", "6 and below"][: groups.max() + 1]

    def _group_by_advertiser(self) -> tuple[np.ndarray, list[str]]:
        """Return each ad's group, and the groups' names: the advertisers with the most value, then the rest as one."""
        values = self._names.with_columns(value=self._market.weight * self._market.bid * self._market.clickability)
        totals = (
            values.group_by("ad").agg(pl.sum("value").round_sig_figs(9)).sort("value", "ad", descending=[True, False])
        )
        names = totals["ad"].head(MAX_NAMED_ADVERTISERS).to_list()
        groups = self._names["ad"].replace_strict(names, range(len(names)), default=len(names), return_dtype=pl.Int64)
        other_count = len(totals) - len(names)
        return groups.to_numpy(), names + [f"({other_count:,} others)"] * bool(other_count)


def _compute_phase_means(result: BatchResult) -> np.ndarray:
    """Return the means per episode, with a row for each of `PHASES` and a column for each of `PHASE_MEASURES`.

    Equilibrium efficiency is the fixed-bid efficiency of all episodes, plus the gap between them at the checkpoints.
    """
    episodes, tenth = result.episode_totals, max(len(result.episode_totals) // 10, 1)
    revenues, efficiencies = result.checkpoint_totals.T
    gaps = efficiencies - episodes[choose_checkpoints(len(episodes)), 2]
    rows = []
    for episode_range, checkpoint_range in zip(np.s_[:, :tenth, -tenth:], np.s_[:, :1, -1:], strict=True):
        means = episodes[episode_range].mean(axis=0)
        rows.append([*means, revenues[checkpoint_range].mean(), means[2] + gaps[checkpoint_range].mean()])
    return np.array(rows)
