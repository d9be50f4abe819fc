"""Auction replay and bidding."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from ctrwh.api.base import ProjectHandle

if TYPE_CHECKING:
    from ctrwh.auction import Bid, Replay


class AuctionMethods(ProjectHandle):
    def replay(
        self,
        market: Any = None,
        *,
        mechanisms: str | Sequence[str] = "paper",
        c: float | Sequence[float] = (0, 2, 6),
        reserve: float | Sequence[float] = 0.0,
        squash: float | Sequence[float] = 1.0,
        slots: int | None = None,
        position_bias: Sequence[float] = (),
        start: str | None = None,
        warmup: int | None = None,
        episodes: int = 5000,
        replications: int | None = None,
        seed: int = 0,
        searches: str | Sequence[str] = (),
    ) -> "Replay":
        """Simulate GSP auctions under each combination of `mechanisms`, `c`, `reserve` and `squash`.

        All combinations get the same random numbers, and are compared with plain GSP at the lowest `reserve`.
        The result is also stored, in the tables `replay_*`.

        Args:
            market: A path, a polars or pandas frame, an Arrow table or a DuckDB relation with a row for each ad of each
                search. By default, the warehouse's own market.
            mechanisms: Names from `ctrwh replay --help`, or "all".
            c: Weights of the exploration bonus.
            reserve: Lowest bids and prices per click.
            squash: Exponents on quality, from 0 to 2. Ads rank by bid × quality ** squash.
            slots: The number of ads shown. By default one for each known position bias, else 12.
            position_bias: Each slot's bias, in place of the market's.
            start: "logged" starts each ad from its clicks and exposure, and "cold" from a warm-up. The default is
                "logged" if the market has logs and `warmup` is not given.
            warmup: Each ad's impressions in slot 1 at a cold start; 100 by default.
            episodes: The number of times that estimates are updated.
            replications: The number of independent repeats; 10 by default, and fewer for a large replay.
            seed: The same seed and market give the same result.
            searches: Searches to keep in the market and in `.equilibria`, whatever their volume.
        """
        from ctrwh.auction import ReplayOptions, run_replay

        options = ReplayOptions(
            mechanisms=_to_list(mechanisms),
            c=_to_list(c),
            reserve=_to_list(reserve),
            squash=_to_list(squash),
            slots=slots,
            position_bias=_to_list(position_bias),
            start=start,
            warmup=warmup,
            episodes=episodes,
            replications=replications,
            seed=seed,
            searches=_to_list(searches),
        )
        return run_replay(self._get_upgraded_project(), market, options)

    def bid(
        self,
        clicks: float = 0,
        impressions: float = 0,
        value: float = 1.0,
        discount: float = 0.99,
        *,
        prior: Sequence[float] = (1, 1),
        price_range: Sequence[float] | None = None,
        prices: Any = None,
    ) -> "Bid":
        """Return an advertiser's optimal bid for one slot while its CTR is being learnt. It needs no warehouse.

        Args:
            clicks: The ad's clicks so far.
            impressions: The ad's impressions so far.
            value: The value of a click.
            discount: The discount factor per auction.
            prior: The parameters of the CTR's beta prior.
            price_range: The best rival's price per impression is uniform over this range; 0 to 1 by default.
            prices: Or it is drawn from these: a list, or a file or frame with a column `price`.
        """
        from ctrwh.auction import solve_bid

        return solve_bid(
            self.project.settings,
            clicks,
            impressions,
            value,
            discount,
            prior=prior,
            price_range=price_range,
            prices=prices,
        )


def _to_list(value: Any) -> list[Any]:
    return list(value) if isinstance(value, Iterable) and not isinstance(value, str) else [value]
