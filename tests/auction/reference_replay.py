"""The replay as the paper states it, one search and one ad at a time, on the same random numbers as the kernel."""

import numpy as np
from scipy import stats


def hash_random_bits(ad_key, episode_key):
    state = (int(ad_key) ^ int(episode_key)) * 0x7FEB352D % 2**32
    state = (state ^ state >> 15) * 0x2C1B3C6D % 2**32
    return (state ^ state >> 14) * 0x297A2D39 % 2**32


def run_auction(bids, qualities, biases, reserve=0.0):
    """Yield each winner with its slot's bias and its price per click."""
    order = sorted((ad for ad, bid in enumerate(bids) if bid >= reserve), key=lambda ad: -bids[ad] * qualities[ad])
    for ad, next_ad, bias in zip(order, [*order[1:], None], biases, strict=False):
        price = 0 if next_ad is None or qualities[ad] == 0 else bids[next_ad] * qualities[next_ad] / qualities[ad]
        yield ad, bias, max(price, reserve)


def simulate_reference(market, replication, compute_quality, reserve=0.0, prior_clicks=0.0):
    """Return the totals by episode and the clicks by ad, under `compute_quality(ad, episode, clicks, exposure)`."""
    clicks = replication.clicks.copy()
    exposure = replication.exposure + prior_clicks / market.prior_ctr
    totals = np.zeros((len(replication.episode_keys) - 1, 3))
    for search in range(len(market.sizes)):
        ads = np.flatnonzero(market.search == search)
        for episode, total in enumerate(totals):
            qualities = [compute_quality(ad, episode, clicks[ad] + prior_clicks, exposure[ad]) for ad in ads]
            for winner, bias, price in run_auction(market.bid[ads], qualities, market.bias[ads], reserve):
                ad = ads[winner]
                ctr, volume = bias * replication.clickability[ad], market.volume[ad]
                random_bits = hash_random_bits(replication.ad_keys[ad], replication.episode_keys[episode, 0])
                if replication.is_logged_start:
                    count = (stats.poisson.sf(np.arange(30), ctr * volume) > random_bits / 2**32).sum()
                else:
                    count = (random_bits >> 8) / 2**24 < ctr
                total += market.weight[ad] * np.array([price * count / volume, price * ctr, market.bid[ad] * ctr])
                clicks[ad] += count
                exposure[ad] += bias * volume
    return totals, clicks
