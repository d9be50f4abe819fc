"""Nash equilibria of GSP auctions with a reserve per click.

The functions work in scores, which are amounts per click times the bidder's quality. A bidder's `value` is the score of
a truthful bid, and its `floor` is the score of the reserve. In a slot with bias γ above the score s, its utility is
proportional to γ (value - max(s, floor)). The bidders with the highest values win, and the losers bid their values.

The winners' order and bids come from the generalised English auction of Edelman, Ostrovsky and Schwarz (2007), which
gives theorem 3's equilibrium when there is no reserve. Floors differ between bidders, so with a reserve its result can
leave one a profitable deviation. The order then comes from the bidder-optimal stable matching of Aggarwal,
Muthukrishnan, Pál and Pál (2009), which always exists, and whose prices leave none.
"""

from typing import NamedTuple

import numpy as np
from numba.extending import register_jitable

from ctrwh.auction.jit import compile_function

TOLERANCE = 1e-12  # Of utilities, relative to the highest value.


class Winners(NamedTuple):
    """One auction's winners. `order` and `scores` are the solution, and are updated in place."""

    values: np.ndarray  # For each bidder, descending.
    floors: np.ndarray  # For each bidder.
    biases: np.ndarray  # For each slot. There are as many slots as bidders.
    order: np.ndarray  # For each slot: its bidder.
    scores: np.ndarray  # For each slot: its bidder's score. One more entry holds the best loser's.


@register_jitable
def _run_english_auction(winners: Winners, has_reserve: bool) -> None:
    """Fill the slots from the last. A bidder drops out at the score at which the next slot up is worth no more."""
    values, floors, biases, order, scores = winners
    for slot in range(len(order) - 1, 0, -1):
        ratio, scores[slot], dropout_slot = biases[slot] / biases[slot - 1], np.inf, slot
        for candidate in range(slot, -1 if has_reserve else slot - 1, -1):
            bidder = order[candidate]
            dropout_score = (1 - ratio) * values[bidder] + ratio * max(scores[slot + 1], floors[bidder])
            if dropout_score < scores[slot]:
                scores[slot], dropout_slot = dropout_score, candidate
        for index in range(dropout_slot, slot):
            order[index], order[index + 1] = order[index + 1], order[index]
    scores[0] = values[order[0]]


@register_jitable
def _has_profitable_deviation(winners: Winners) -> bool:
    """To move up, a bidder must outscore the slot's holder. To move down, it need only outscore the next bidder."""
    values, floors, biases, order, scores = winners
    for slot, bidder in enumerate(order):
        utility = biases[slot] * (values[bidder] - max(scores[slot + 1], floors[bidder]))
        for other_slot in range(len(order)):
            price = max(scores[other_slot + (other_slot >= slot)], floors[bidder])
            if biases[other_slot] * (values[bidder] - price) > utility + TOLERANCE * values[0]:
                return True
    return False


@register_jitable
def _find_stable_matching(winners: Winners) -> None:
    """Find the bidder-optimal stable matching by the Hungarian method, and the lowest scores that make it envy-free.

    A slot's payment is what its holder pays per auction. A bidder whose floor is above that evicts the holder.
    """
    values, floors, biases, order, scores = winners
    count = len(order)
    tie_breaks = TOLERANCE / count * values[0] * np.arange(count - 1, -1, -1)  # An indifferent bidder prefers the top.
    payments, utilities, predecessors = biases * scores[count], np.zeros(count), np.zeros(count, np.int64)
    slots, in_tree = np.full(count, -1), np.zeros(count, np.bool_)
    order[:] = -1
    for root in range(count):
        utilities[root], in_tree[:], in_tree[root] = 2 * values[0], False, True
        while True:
            step, bidder, slot = np.inf, -1, -1
            for candidate in range(count):
                for target in range(count if in_tree[candidate] else 0):
                    minimum_payment = biases[target] * floors[candidate]
                    if order[target] < 0 or not in_tree[order[target]] or minimum_payment > payments[target]:
                        slot_value = biases[target] * values[candidate] + tie_breaks[target]
                        slack = utilities[candidate] - slot_value + max(payments[target], minimum_payment)
                        if slack < step:
                            step, bidder, slot = slack, candidate, target
            for member in range(count):
                if in_tree[member] and step > 0:
                    utilities[member] -= step
                    if member != root:
                        payments[slots[member]] += step
            holder, minimum_payment = order[slot], biases[slot] * floors[bidder]
            if holder >= 0 and minimum_payment <= payments[slot]:
                if not in_tree[holder]:
                    in_tree[holder], predecessors[holder] = True, bidder
                continue
            payments[slot] = max(payments[slot], minimum_payment)
            while True:  # Augment along the path, which ends at the root or, in a cycle, at the evicted holder.
                order[slot], slots[bidder], slot = bidder, slot, slots[bidder]
                if bidder in (root, holder):
                    break
                bidder = predecessors[bidder]
            if holder < 0:
                break
            if bidder == root:
                root, slots[holder] = holder, -1
            in_tree[:], in_tree[root] = False, True

    for slot in range(count - 2, -1, -1):
        scores[slot + 1] = scores[slot + 2]
        for other_slot, bidder in enumerate(order):
            offer = values[bidder] - (utilities[bidder] - tie_breaks[slot]) / biases[slot]
            is_above_floor = offer > floors[bidder] and payments[slot] >= biases[slot] * floors[bidder]
            if other_slot > slot or (other_slot < slot and is_above_floor):
                scores[slot + 1] = max(scores[slot + 1], offer)
    scores[0] = max(values[order[0]], scores[1])


@register_jitable
def _solve_winners(winners: Winners, has_reserve: bool) -> None:
    _run_english_auction(winners, has_reserve)
    if has_reserve and _has_profitable_deviation(winners):
        _find_stable_matching(winners)
        envy_free_scores = winners.scores.copy()
        for slot, bidder in enumerate(winners.order):
            winners.scores[slot] = min(winners.scores[slot], winners.values[bidder])
        if _has_profitable_deviation(winners):  # Only a bid above its bidder's value deters it.
            for slot, score in enumerate(envy_free_scores):
                winners.scores[slot] = score


@compile_function
def solve_searches(
    offsets: np.ndarray, values: np.ndarray, qualities: np.ndarray, biases: np.ndarray, reserve: float
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """Return each ad's equilibrium rank, bid, price per click and position bias.

    Search n has the ads from `offsets[n]` up to `offsets[n + 1]`. Its slots' `biases` are at the same indexes, with 0
    for no slot. `values` and `reserve` are per click. Ties go to the lower index.
    """
    ad_count = len(values)
    ranks, bids, prices, slot_biases = (
        np.zeros(ad_count, np.int64),
        values.copy(),
        np.zeros(ad_count),
        np.zeros(ad_count),
    )
    ads, order = np.zeros(ad_count, np.int64), np.zeros(ad_count, np.int64)
    value_scores, floors, scores = np.zeros(ad_count), np.zeros(ad_count), np.zeros(ad_count + 1)
    for search in range(len(offsets) - 1):
        start, size, slot_count, winner_count = offsets[search], offsets[search + 1] - offsets[search], 0, 0
        for ad in range(start, start + size):
            index, score = ad - start, values[ad] * qualities[ad] if values[ad] >= reserve else -1.0
            while index > 0 and value_scores[index - 1] < score:
                ads[index], value_scores[index] = ads[index - 1], value_scores[index - 1]
                index -= 1
            ads[index], value_scores[index] = ad, score
        for index in range(size):
            order[index], floors[index] = index, reserve * qualities[ads[index]]
            slot_count += biases[start + index] > 0 and value_scores[index] >= 0
            winner_count += biases[start + index] > 0 and value_scores[index] > 0  # A score of 0 cannot compete.

        count = winner_count
        scores[count] = max(value_scores[count], 0.0) if count < size else 0.0
        if count:
            search_biases = biases[start : start + count]
            winners = Winners(value_scores[:count], floors[:count], search_biases, order[:count], scores[: count + 1])
            _solve_winners(winners, reserve > 0)
        for slot in range(size):
            ad = ads[order[slot]]
            ranks[ad] = slot + 1
            if slot < slot_count:
                prices[ad], slot_biases[ad] = reserve, biases[start + slot]
            if slot < winner_count:
                prices[ad] = min(max(scores[slot + 1] / qualities[ad], reserve), values[ad])
                if scores[slot] != value_scores[order[slot]]:
                    bids[ad] = max(scores[slot] / qualities[ad], prices[ad])
    return ranks, bids, prices, slot_biases
