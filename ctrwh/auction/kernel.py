"""The replay's inner loop: score, rank, price, click and learn, for `LANE_COUNT` searches at a time.

A block is `LANE_COUNT` searches side by side, with one array row for each ad. Shorter searches are padded with ads that
bid 0 and are never clicked. A block runs all its episodes before the next begins, so its state stays in the L1 cache.
The rows are kept in order of rank, which one episode seldom changes by much: row j holds slot j, and the next row sets
its price.

Scores are 32-bit floats. Exposures and payments are 64-bit floats, so that their sums do not drift.
"""

import hashlib
import inspect
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ctrwh.auction.jit import compile_function
from ctrwh.auction.mechanisms import AdState
from ctrwh.auction.simd import (
    LANE_COUNT,
    Vector,
    add_to_row,
    broadcast,
    load_row,
    maximum,
    minimum,
    reduce_any,
    reduce_sum,
    store_row,
    swap_rows,
    to_bits,
    to_float32,
    to_float64,
    to_int32,
)
from ctrwh.auction.simd_math import draw_bernoulli, draw_poisson, hash_random_bits, power, vector_function

INLINED_MODULES = ("simd.py", "simd_math.py", "gittins.py", "mechanisms.py")


class Blocks(NamedTuple):
    """The constant layout of a batch of searches."""

    row_ranges: np.ndarray  # For each block: its first row, the row of its best loser, and the row after its last.
    weights: np.ndarray  # For each block and lane: the search's weight in the totals.
    volumes: np.ndarray  # For each block and lane: the auctions that the search learns from in one episode.
    biases: np.ndarray  # For each row and lane: the position bias of that rank.


class Ads(NamedTuple):
    """The ads' state, by row and lane. The kernel updates the arrays, and reorders the rows within each lane."""

    indexes: np.ndarray  # Ties go to the lower index. Padding has the highest.
    keys: np.ndarray
    bids: np.ndarray
    clickabilities: np.ndarray
    clicks: np.ndarray
    exposures: np.ndarray
    qualities: np.ndarray  # Squashed, until the last episode has run.
    scores: np.ndarray
    payments: np.ndarray  # Expected for one auction an episode, and summed over the episodes.


class Parameters(NamedTuple):
    c: float
    reserve: float
    squash: float
    mechanism_table: np.ndarray
    normal_table: np.ndarray
    episode_keys: np.ndarray  # A row for each episode and one more; a column for clicks, and one for the mechanism.
    checkpoints: np.ndarray  # Episodes, from 0 and ascending.


class Outputs(NamedTuple):
    episode_totals: np.ndarray  # For each episode: revenue, expected revenue and efficiency.
    checkpoint_qualities: np.ndarray  # For each checkpoint and ad index: the squashed quality.


@vector_function
def _outranks(ads: Ads, row: int, other_row: int) -> Vector:
    """Non-negative floats order as their bits do, so adding 1 gives a tie to the lower index."""
    wins_tie = to_int32(load_row(ads.indexes, other_row) > load_row(ads.indexes, row))
    return to_bits(load_row(ads.scores, row)) + wins_tie > to_bits(load_row(ads.scores, other_row))


@vector_function
def _sort_by_score(ads: Ads, first_row: int, loser_row: int, end_row: int) -> None:
    """Insertion-sort each lane, as far as the winners and the best loser."""
    for row in range(first_row + 1, end_row):
        lower, upper = row, min(row - 1, loser_row)
        while upper >= first_row:
            mask = _outranks(ads, lower, upper)
            if not reduce_any(mask):
                break
            swap_rows(ads, lower, upper, mask)
            lower, upper = upper, upper - 1


@vector_function
def _save_qualities(ads: Ads, first_row: int, end_row: int, qualities: np.ndarray) -> None:
    for row in range(first_row, end_row):
        for lane in range(LANE_COUNT):
            qualities[ads.indexes[row, lane]] = ads.qualities[row, lane]


@vector_function
def _load_ad_state(ads: Ads, parameters: Parameters, row: int, episode: int) -> AdState:
    return AdState(
        to_float32(load_row(ads.clicks, row)),
        to_float32(load_row(ads.exposures, row)),
        load_row(ads.clickabilities, row),
        hash_random_bits(load_row(ads.keys, row), parameters.episode_keys[episode, 1]),
        episode,
        parameters.c,
        parameters.mechanism_table,
    )


@cache
def compile_kernel(
    compute_quality: Callable[[AdState], Vector], is_time_varying: bool, is_squashed: bool, has_poisson_clicks: bool
) -> Callable:
    """Return `simulate_blocks`, specialised for these arguments: testing them at run time costs a quarter more.

    Without `has_poisson_clicks`, every volume must be 1, and a click is a Bernoulli trial, as in the paper.
    """

    def simulate_blocks(blocks: Blocks, ads: Ads, parameters: Parameters, outputs: Outputs, stop: np.ndarray) -> None:
        """Run every episode on every block, unless another thread sets `stop[0]`."""
        episode_count = len(outputs.episode_totals)
        for block in range(len(blocks.row_ranges)):
            first_row, loser_row, end_row = blocks.row_ranges[block]
            checkpoint = 0
            for episode in range(episode_count + 1):  # The extra pass only computes the final qualities.
                scores_losers = episode == 0 or episode == episode_count or is_time_varying
                for row in range(first_row, end_row if scores_losers else loser_row):
                    quality = compute_quality(_load_ad_state(ads, parameters, row, episode))
                    if is_squashed and episode < episode_count:
                        quality = power(quality, parameters.squash)
                    store_row(ads.qualities, row, quality)
                    store_row(ads.scores, row, quality * load_row(ads.bids, row))
                if episode == episode_count or stop[0]:
                    break
                if checkpoint < len(parameters.checkpoints) and episode == parameters.checkpoints[checkpoint]:
                    _save_qualities(ads, first_row, end_row, outputs.checkpoint_qualities[checkpoint])
                    checkpoint += 1
                _sort_by_score(ads, first_row, loser_row, end_row)

                volume, episode_key = load_row(blocks.volumes, block), parameters.episode_keys[episode, 0]
                revenue = expected_revenue = efficiency = broadcast(0)
                for row in range(first_row, loser_row):
                    bid, bias = load_row(ads.bids, row), load_row(blocks.biases, row)
                    next_score = load_row(ads.scores, row + 1) if row + 1 < end_row else broadcast(0)
                    price = next_score / maximum(load_row(ads.qualities, row), 1e-30)
                    price = minimum(maximum(price, parameters.reserve), bid)
                    ctr = bias * load_row(ads.clickabilities, row)
                    random_bits = hash_random_bits(load_row(ads.keys, row), episode_key)
                    if has_poisson_clicks:
                        clicks, exposure = (
                            draw_poisson(ctr * volume, random_bits, parameters.normal_table),
                            bias * volume,
                        )
                    else:
                        clicks, exposure = draw_bernoulli(ctr, random_bits), bias
                    add_to_row(ads.clicks, row, clicks)
                    add_to_row(ads.exposures, row, exposure)
                    add_to_row(ads.payments, row, price * ctr)
                    revenue, expected_revenue = revenue + price * clicks, expected_revenue + price * ctr
                    efficiency = efficiency + bid * ctr

                weight = load_row(blocks.weights, block)
                outputs.episode_totals[episode, 0] += reduce_sum(to_float64(revenue / volume) * weight)
                outputs.episode_totals[episode, 1] += reduce_sum(to_float64(expected_revenue) * weight)
                outputs.episode_totals[episode, 2] += reduce_sum(to_float64(efficiency) * weight)

    # numba names a cache file after the function, and invalidates it only when the function's own file changes.
    sources = {Path(inspect.getfile(compute_quality)), *(Path(__file__).with_name(name) for name in INLINED_MODULES)}
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in sorted(sources))).hexdigest()[:12]
    flags = f"{is_time_varying:d}{is_squashed:d}{has_poisson_clicks:d}"
    simulate_blocks.__qualname__ = f"simulate_{compute_quality.__name__}_{flags}_{digest}"
    return compile_function(simulate_blocks)
