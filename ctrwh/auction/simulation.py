"""Simulation of auction settings on a market, with common random numbers and on any number of threads.

The searches are packed into blocks, and the blocks assigned to batches round-robin. One task runs one setting on
one batch in one replication. The tasks depend on the market alone and their results are read in a fixed order, so the
number of threads changes no result.
"""

from collections import deque
from collections.abc import Callable, Generator, Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np

from ctrwh.auction import kernel
from ctrwh.auction.equilibrium_solver import solve_searches
from ctrwh.auction.market import Market
from ctrwh.auction.mechanisms import get_mechanism
from ctrwh.auction.options import AuctionSetting
from ctrwh.auction.simd import LANE_COUNT
from ctrwh.auction.simd_math import build_normal_table

MAX_BATCHES = 20
CHECKPOINT_COUNT = 10
CACHE_LINE_BYTES = 64
MIN_PRIOR_CTR = 1e-6  # A prior of 0 would have infinite weight.
MIN_EXPOSURE = 1e-6


@dataclass(frozen=True)
class Replication:
    """All that is random in one replication. The arrays but the last have an entry for each ad of the market."""

    is_logged_start: bool
    clickability: np.ndarray  # The true rate.
    clicks: np.ndarray  # Before the first episode.
    exposure: np.ndarray  # Before the first episode.
    ad_keys: np.ndarray
    episode_keys: np.ndarray  # As in `kernel.Parameters`.


@dataclass(frozen=True)
class BatchResult:
    """One task's result. Every amount is weighted by its search's weight."""

    episode_totals: np.ndarray  # For each episode: revenue, expected revenue and efficiency, with fixed bids.
    checkpoint_totals: np.ndarray  # For each checkpoint: expected revenue and efficiency, in equilibrium.
    theorem_revenues: np.ndarray  # Theorem 3's R(θ) and R(0), at the final estimates.
    ads: dict[str, np.ndarray]  # Columns with an entry for each ad of the batch.


def draw_replication(market: Market, episode_count: int, warmup: int | None, seed: int, index: int) -> Replication:
    """Draw replication `index`: from a cold start of `warmup` impressions an ad or, if that is None, from the logs."""
    ad_generator, episode_generator = np.random.default_rng([seed, index]).spawn(2)
    ad_keys = ad_generator.integers(-(2**31), 2**31, len(market.bid), np.int32)
    episode_keys = episode_generator.integers(-(2**31), 2**31, (episode_count + 1, 2), np.int32)
    if warmup is not None:
        top_bias = market.bias[market.offsets[market.search]]
        clicks = ad_generator.binomial(warmup, market.clickability * top_bias)
        return Replication(False, market.clickability, clicks, warmup * top_bias, ad_keys, episode_keys)

    clickability = market.clickability.copy()
    is_uncertain = (market.clickability_sd > 1e-9 * clickability) & (clickability > 0)
    mean, sd = clickability[is_uncertain], market.clickability_sd[is_uncertain]
    clickability[is_uncertain] = np.minimum(ad_generator.gamma((mean / sd) ** 2, sd**2 / mean), 1)
    clicks, is_simulated = market.clicks.copy(), np.isnan(market.clicks)
    clicks[is_simulated] = ad_generator.poisson((clickability * market.exposure)[is_simulated])
    exposure = np.where(market.exposure > MIN_EXPOSURE, market.exposure, np.maximum(clicks, MIN_EXPOSURE))
    return Replication(True, clickability, clicks, exposure, ad_keys, episode_keys)


def choose_checkpoints(episode_count: int) -> np.ndarray:
    """Return the episodes at which the equilibrium is solved: the middle one of each tenth."""
    return np.unique((2 * np.arange(CHECKPOINT_COUNT) + 1) * episode_count // (2 * CHECKPOINT_COUNT))


def _allocate_aligned(shape: tuple[int, int], dtype: Any) -> np.ndarray:
    """Return an array that starts on a cache line, so that no vector straddles two."""
    byte_count = shape[0] * shape[1] * np.dtype(dtype).itemsize
    buffer = np.empty(byte_count + CACHE_LINE_BYTES, np.uint8)
    return buffer[-buffer.ctypes.data % CACHE_LINE_BYTES :][:byte_count].view(dtype).reshape(shape)


def _get_kernel(setting: AuctionSetting, replication: Replication) -> Callable:
    mechanism = get_mechanism(setting.mechanism)
    flags = mechanism.is_time_varying, setting.squash != 1, replication.is_logged_start
    return kernel.compile_kernel(mechanism.compute_quality, *flags)


class Batch:
    """Some of a market's searches, laid out for the kernel in blocks of `LANE_COUNT`."""

    def __init__(self, market: Market, searches: np.ndarray) -> None:
        self.market, self.ad_indexes = market.select_searches(searches)
        block, lane = np.divmod(self.market.search, LANE_COUNT)
        row_counts = np.maximum.reduceat(self.market.sizes, np.arange(0, len(searches), LANE_COUNT))
        first_rows = np.cumsum(row_counts) - row_counts
        self._shape = int(row_counts.sum()), LANE_COUNT
        self._cells = (first_rows[block] + self.market.index_in_search) * LANE_COUNT + lane

        biases = self._pack_lanes(self.market.bias, np.float32)
        slot_counts = np.add.reduceat(biases.any(axis=1), first_rows, dtype=np.int64)
        self._blocks = kernel.Blocks(
            np.column_stack([first_rows, first_rows + slot_counts, first_rows + row_counts]),
            self._pack_lanes(self.market.weight, np.float64)[first_rows],
            self._pack_lanes(self.market.volume, np.float32, padding=1)[first_rows],
            biases,
        )

    def _pack_lanes(self, values: Any, dtype: Any, padding: float = 0) -> np.ndarray:
        """Return an array with each ad's entry of `values` at its row and lane."""
        array = _allocate_aligned(self._shape, dtype)
        array[:] = padding
        array.reshape(-1)[self._cells] = values
        return array

    def simulate_setting(
        self,
        setting: AuctionSetting,
        prior_clicks: float,
        table: np.ndarray,
        replication: Replication,
        stop: np.ndarray,
    ) -> BatchResult:
        market, mechanism, ad_count = self.market, get_mechanism(setting.mechanism), len(self.ad_indexes)
        pseudo_clicks = prior_clicks if mechanism.uses_prior else 0.0
        clickability = replication.clickability[self.ad_indexes]
        initial_exposure = replication.exposure[self.ad_indexes] + pseudo_clicks / market.prior_ctr.clip(MIN_PRIOR_CTR)
        is_eligible = market.bid >= setting.reserve  # The others become padding.
        initial_clicks, episode_count = (
            replication.clicks[self.ad_indexes] + pseudo_clicks,
            len(replication.episode_keys) - 1,
        )
        fits_float32 = not replication.is_logged_start and initial_clicks.max() + episode_count < 2**24
        ads = kernel.Ads(
            self._pack_lanes(np.where(is_eligible, np.arange(ad_count), ad_count), np.int32, padding=ad_count),
            self._pack_lanes(replication.ad_keys[self.ad_indexes], np.int32),
            self._pack_lanes(np.abs(market.bid * is_eligible), np.float32),  # As bits, -0.0 would rank last.
            self._pack_lanes(np.abs(clickability * is_eligible), np.float32),
            self._pack_lanes(initial_clicks, np.float32 if fits_float32 else np.float64),
            self._pack_lanes(initial_exposure, np.float64, padding=1),
            *(self._pack_lanes(0, dtype) for dtype in (np.float32, np.float32, np.float64)),
        )
        checkpoints = choose_checkpoints(episode_count)
        parameters = kernel.Parameters(
            setting.c,
            setting.reserve,
            setting.squash,
            table,
            build_normal_table() if replication.is_logged_start else table,
            replication.episode_keys,
            checkpoints,
        )
        outputs = kernel.Outputs(np.zeros((episode_count, 3)), np.zeros((len(checkpoints), ad_count + 1)))
        _get_kernel(setting, replication)(self._blocks, ads, parameters, outputs, stop)

        state = np.zeros((4, ad_count + 1))
        state[:, ads.indexes] = ads.clicks, ads.exposures, ads.qualities, ads.payments
        clicks, exposure, quality, payment = state[:, :ad_count]
        exposure = np.where(is_eligible, exposure, initial_exposure)
        estimate = quality if mechanism.is_oracle else (clicks.astype(np.float32) / exposure.astype(np.float32))
        columns = {
            "expected_revenue": payment * market.weight / episode_count,
            "efficiency": (exposure - initial_exposure) / market.volume * market.bid * clickability,
            "clicks": clicks - pseudo_clicks,
            "estimate": estimate.astype(float),
            "bonus": quality - estimate,
        }
        columns["efficiency"] *= market.weight / episode_count
        return self._add_equilibria(setting, clickability, outputs, columns)

    def _add_equilibria(
        self, setting: AuctionSetting, clickability: np.ndarray, outputs: kernel.Outputs, columns: dict[str, np.ndarray]
    ) -> BatchResult:
        """Solve the equilibrium at each checkpoint's qualities, and at the final ones with and without their bonus."""
        market, estimate = self.market, columns["estimate"]

        def solve_equilibria(quality: np.ndarray) -> tuple[np.ndarray, ...]:
            return solve_searches(market.offsets, market.bid, quality, market.bias, setting.reserve)

        checkpoint_totals, weighted_clickability = [], market.weight * clickability
        for quality in outputs.checkpoint_qualities:
            _, _, price, bias = solve_equilibria(quality[:-1])
            clicks = bias * weighted_clickability
            checkpoint_totals.append([(price * clicks).sum(), (market.bid * clicks).sum()])
        rank, bid, price, bias = solve_equilibria((estimate + columns["bonus"]) ** setting.squash)
        _, _, no_bonus_price, no_bonus_bias = solve_equilibria(estimate**setting.squash)
        payment, no_bonus_payment = price * bias * estimate, no_bonus_price * no_bonus_bias * estimate
        columns |= {
            "equilibrium_rank": rank,
            "equilibrium_bid": bid,
            "equilibrium_price": price,
            "equilibrium_revenue": payment,
        }
        theorem_revenues = (market.weight * [payment, no_bonus_payment]).sum(axis=1)
        return BatchResult(outputs.episode_totals, np.array(checkpoint_totals), theorem_revenues, columns)


def create_batches(market: Market) -> list[Batch]:
    """Searches of similar size share a block, which keeps padding low. Round-robin balances the batches."""
    searches = np.argsort(-market.sizes, kind="stable")
    batch = np.arange(len(searches)) // LANE_COUNT % MAX_BATCHES
    return [Batch(market, searches[batch == index]) for index in range(batch.max() + 1)]


def simulate_settings(
    batches: Sequence[Batch],
    settings: Sequence[AuctionSetting],
    replications: Iterable[Replication],
    *,
    prior_clicks: float,
    discount: float,
    thread_count: int,
) -> Generator[BatchResult]:
    """Yield results by replication, then setting, then batch. Closing the generator stops the threads at once."""
    tables = [get_mechanism(setting.mechanism).build_table(discount) for setting in settings]
    stop = np.zeros(1, np.uint8)
    pending: deque[Future[BatchResult]] = deque()
    pool = ThreadPoolExecutor(thread_count)
    try:
        for replication in replications:
            for setting, table in zip(settings, tables, strict=True):
                _get_kernel(setting, replication)  # Fills the cache, so that the threads do not each compile their own.
                for batch in batches:
                    pending.append(pool.submit(batch.simulate_setting, setting, prior_clicks, table, replication, stop))
                    if len(pending) > 3 * thread_count:
                        yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        stop[0] = 1
        pool.shutdown(cancel_futures=True)
