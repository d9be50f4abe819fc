"""A market as a file or the warehouse gives it, and how a replay's options turn it into the one that is simulated."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from ctrwh.auction.market import Market
from ctrwh.auction.mechanisms import get_mechanism
from ctrwh.auction.options import ReplayOptions
from ctrwh.core.errors import CtrwhError

DEFAULT_SLOT_COUNT = 12
DEFAULT_BIAS_DECAY = 0.8  # Slot j has the bias j ** -0.8 where none is given or fitted.
UNDATED_LOG_EPISODES = 1000  # Logs with no dates count as this many episodes of traffic.
MIN_VOLUME = 1e-12
MIN_UNCLICKED_SHARE = 0.05  # Of the market's value, for a caveat.


class PreparedMarket(NamedTuple):
    market: Market
    names: pl.DataFrame  # Each ad's `search` and `ad`.
    run: dict[str, Any]  # The columns of replay_runs that describe the market.


@dataclass(frozen=True)
class MarketSource:
    """`ads` has a row for each ad, in the order that breaks ties.

    Its columns are search, ad, bid, clickability, prior_ctr, cold_weight and optionally position_bias. With logs, it
    also has clicks, exposure, clickability_sd, volume and weight, as in `Market`.
    """

    name: str
    ads: pl.DataFrame
    requested_searches: Sequence[str]  # As `ads` spells them.
    logged_episodes: float | None = None  # The logged traffic, in episodes. None if there are no logs.
    episode_hours: float | None = None
    fitted_biases: Sequence[float] = ()
    has_simulated_rivals: bool = False
    caveats: Sequence[str] = ()
    prior_caveats: Sequence[str] = ()  # These apply if a mechanism uses the prior.
    log_caveats: Sequence[str] = ()  # These apply to a logged start.

    def prepare_market(self, options: ReplayOptions) -> PreparedMarket:
        warmup = options.resolve_warmup(has_logs=self.logged_episodes is not None)
        is_logged = warmup is None
        self._validate_options(options, is_logged)
        ads = self.ads.with_row_index("row").with_columns(pl.min("row").over("search")).sort("row", maintain_order=True)
        if not is_logged:
            ads = ads.with_columns(weight="cold_weight", volume=1.0, clicks=0.0, exposure=0.0, clickability_sd=0.0)
        columns = "bid", "clickability", "clickability_sd", "prior_ctr", "weight", "clicks", "exposure"
        market = Market(
            search=ads["row"].rle_id().cast(pl.Int64).to_numpy(),
            bias=np.zeros(len(ads)),
            volume=ads["volume"].to_numpy().clip(MIN_VOLUME),
            **{name: ads[name].cast(pl.Float64).to_numpy(writable=True) for name in columns},
        )
        bias, slot_count, bias_description = self._resolve_biases(options, ads, market.index_in_search)
        market = replace(market, bias=bias)
        reserve = options.settings[0].reserve
        is_eligible = market.bid >= reserve
        run = {
            "market": self.name,
            "simulated_rivals": self.has_simulated_rivals,
            "searches": len(np.unique(market.search[is_eligible])),
            "ads": int(is_eligible.sum()),
            "slots": slot_count,
            "position_bias": bias_description,
            "reserve": reserve,
            "start": "logged" if is_logged else "cold",
            "warmup": warmup,
            "episode_auctions": float(market.weight[market.offsets[:-1]].sum()) if is_logged else None,
            "episode_hours": self.episode_hours if is_logged else None,
            "logged_episodes": self.logged_episodes if is_logged else None,
            "caveats": "\n".join(self._list_caveats(options, market, is_logged)),
        }
        return PreparedMarket(market, ads.select("search", "ad"), run)

    def _validate_options(self, options: ReplayOptions, is_logged: bool) -> None:
        if is_logged and self.logged_episodes is None:
            raise CtrwhError(
                f"A logged start needs the columns `clicks` and `exposure` (or `impressions`), and {self.name} lacks"
                " them. Add them, or give --start cold."
            )
        for search in self.requested_searches:
            if search not in self.ads["search"]:
                raise CtrwhError(f"The market ({self.name}) has no search {search!r}.")
        if (max_bid := self.ads["bid"].to_numpy().max()) < min(options.reserve):
            raise CtrwhError(f"No ad bids the reserve of {min(options.reserve):g}. The highest bid is {max_bid:g}.")

    def _list_caveats(self, options: ReplayOptions, market: Market, is_logged: bool) -> list[str]:
        caveats = [
            "Each bid is taken as the value of a click. In equilibrium advertisers bid less; with fixed bids they do"
            " not respond at all.",
            *self.caveats,
        ]
        if any(get_mechanism(setting.mechanism).uses_prior for setting in options.settings):
            caveats += self.prior_caveats
        if is_logged:
            caveats += self.log_caveats
            if (unclicked_share := _compute_unclicked_share(market)) >= MIN_UNCLICKED_SHARE:
                caveats.append(
                    f"Ads with no click yet hold {unclicked_share:.0%} of the market's value, and plain GSP ranks them"
                    " last. If your auction already smooths its estimates, it is nearer to `prior` at C = 0."
                )
        for reserve in sorted(set(options.reserve)):
            if excluded_count := (market.bid < reserve).sum():
                caveats.append(f"The reserve of {reserve:g} left out {excluded_count:,} of {len(market.bid):,} ads.")
        return caveats

    def _resolve_biases(
        self, options: ReplayOptions, ads: pl.DataFrame, index_in_search: np.ndarray
    ) -> tuple[np.ndarray, int, str]:
        """Return `Market.bias`, the number of slots, and a description of the biases."""
        if "position_bias" in ads.columns and not options.position_bias:
            own_biases = ads["position_bias"].fill_null(0).to_numpy()
            slot_count = options.slots or int(index_in_search[own_biases > 0].max()) + 1
            return (
                np.where(index_in_search < slot_count, own_biases, 0),
                slot_count,
                "each search's own, from the market",
            )
        known_biases = options.position_bias or self.fitted_biases
        default_count = min(len(known_biases) or DEFAULT_SLOT_COUNT, DEFAULT_SLOT_COUNT)
        slot_count = options.slots or len(options.position_bias) or default_count
        biases = _extrapolate_biases(known_biases, slot_count)
        decay = f"slot^-{DEFAULT_BIAS_DECAY}"
        origin = "as given" if options.position_bias else "fitted" if known_biases else f"the default, {decay}"
        if 0 < len(known_biases) < slot_count:
            origin += f" up to slot {len(known_biases)}, then falling as {decay}"
        listed = [f"{bias:.2g}" for bias in biases[:DEFAULT_SLOT_COUNT]] + ["..."] * (slot_count > DEFAULT_SLOT_COUNT)
        bias = np.append(biases, 0)[np.minimum(index_in_search, slot_count)]
        return bias, slot_count, f"{', '.join(listed)} ({origin})"


def _extrapolate_biases(biases: Sequence[float], slot_count: int) -> np.ndarray:
    """Return `slot_count` biases. Past the given ones, they fall from the last at the default rate."""
    known_biases = np.array(biases or [1.0])[:slot_count]
    later_slots = np.arange(len(known_biases) + 1, slot_count + 1)
    return np.append(known_biases, known_biases[-1] * (later_slots / len(known_biases)) ** -DEFAULT_BIAS_DECAY)


def _compute_unclicked_share(market: Market) -> float:
    """Return the share of weight × bid × clickability that belongs to ads with no logged click."""
    probability = np.where(np.isnan(market.clicks), np.exp(-market.clickability * market.exposure), market.clicks == 0)
    value = market.weight * market.bid * market.clickability
    return float((value * probability).sum() / value.sum()) if value.any() else 0.0
