"""A market: searches, each with its ads and its slots, as flat arrays with one entry for each ad."""

from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np


@dataclass(frozen=True)
class Market:
    """Ads are grouped by search, in the order that breaks ties."""

    search: np.ndarray  # The index of the ad's search, from 0 and ascending.
    bid: np.ndarray
    clickability: np.ndarray  # The posterior mean.
    clickability_sd: np.ndarray  # The posterior standard deviation; 0 where the clickability is taken as known.
    prior_ctr: np.ndarray
    bias: np.ndarray  # A search's nth entry is the position bias of its nth slot, or 0 where it has no such slot.
    weight: np.ndarray  # The weight of the ad's search in every total.
    volume: np.ndarray  # The auctions that the ad's search learns from in one episode.
    clicks: np.ndarray  # Logged. NaN for a simulated ad, whose clicks each replication draws.
    exposure: np.ndarray  # Logged.

    @cached_property
    def sizes(self) -> np.ndarray:
        """The number of ads in each search."""
        return np.bincount(self.search)

    @cached_property
    def offsets(self) -> np.ndarray:
        """The index of each search's first ad, followed by the number of ads."""
        return np.append(0, np.cumsum(self.sizes))

    @cached_property
    def index_in_search(self) -> np.ndarray:
        return np.arange(len(self.search)) - self.offsets[self.search]

    def compute_ranks(self) -> np.ndarray:
        """Return each ad's rank in its search by bid × clickability, from 1."""
        ranks = np.empty_like(self.search)
        ranks[np.lexsort((-self.bid * self.clickability, self.search))] = self.index_in_search + 1
        return ranks

    def select_searches(self, searches: np.ndarray) -> tuple[Market, np.ndarray]:
        """Return the market of `searches`, in their order, and the indexes of its ads in this market."""
        sizes = self.sizes[searches]
        search = np.repeat(np.arange(len(searches)), sizes)
        ads = np.arange(len(search)) + (self.offsets[searches] - (np.cumsum(sizes) - sizes))[search]
        return Market(search, *(getattr(self, field.name)[ads] for field in fields(self)[1:])), ads
