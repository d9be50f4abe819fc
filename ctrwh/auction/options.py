"""A replay's options, validated before any work begins, and the auction settings that they ask for."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

from ctrwh.auction.validation import MAX_BID, require_numba, validate_number, validate_slots
from ctrwh.core.errors import UsageError

BASELINE_MECHANISM = "paper"
STARTS = ("logged", "cold")
DEFAULT_WARMUP = 100
MAX_SETTINGS = 1000
MAX_EPISODE_ROWS = 20_000_000  # Of replay_episodes, in one replay.


class AuctionSetting(NamedTuple):
    """One set of auction rules: ads that bid at least `reserve` rank by bid × quality ** `squash`."""

    mechanism: str
    c: float = 0.0
    reserve: float = 0.0
    squash: float = 1.0


@dataclass(frozen=True, kw_only=True)
class ReplayOptions:
    """The arguments of `Warehouse.replay`, which documents them."""

    mechanisms: Sequence[str]
    c: Sequence[float]
    reserve: Sequence[float]
    squash: Sequence[float]
    slots: int | None
    position_bias: Sequence[float]
    start: str | None
    warmup: int | None
    episodes: int
    replications: int | None
    seed: int
    searches: Sequence[str]

    def __post_init__(self) -> None:
        for name, values, maximum in (
            ("C", self.c, 1000),
            ("reserve", self.reserve, MAX_BID),
            ("squash", self.squash, 2),
        ):
            if not values:
                raise UsageError(f"Give at least one value of {name}.")
            for value in values:
                validate_number(name, value, 0, maximum)
        validate_slots(self.slots, self.position_bias)
        validate_number("episodes", self.episodes, 1, MAX_EPISODE_ROWS, is_integer=True)
        validate_number("seed", self.seed, 0, 10**14, is_integer=True)
        if self.replications is not None:
            validate_number("replications", self.replications, 1, 10_000, is_integer=True)
        if self.start not in (None, *STARTS):
            raise UsageError(f"start must be {' or '.join(STARTS)}, not {self.start!r}.")
        if self.warmup is not None:
            validate_number("warmup", self.warmup, 1, 10**9, is_integer=True)
            if self.start == "logged":
                raise UsageError("A warm-up is for a cold start. Give --warmup or --start logged, not both.")
        if len(self.settings) > MAX_SETTINGS:
            raise UsageError(
                f"These options combine into {len(self.settings):,} settings, and the limit is {MAX_SETTINGS:,}."
            )
        if (row_count := len(self.settings) * self.episodes * (self.replications or 1)) > MAX_EPISODE_ROWS:
            raise UsageError(
                f"This replay would store {row_count:,} episodes, and the limit is {MAX_EPISODE_ROWS:,}. "
                "Ask for fewer episodes, replications or settings."
            )

    @cached_property
    def settings(self) -> list[AuctionSetting]:
        """The baseline, which is plain GSP at the lowest reserve, then every combination of the swept options."""
        require_numba()
        from ctrwh.auction.mechanisms import MECHANISMS, get_mechanism

        requested = {name: get_mechanism(name) for name in self.mechanisms or [""] if name != "all"}
        cs, reserves, squashes = (
            sorted(map(abs, map(float, values))) for values in (self.c, self.reserve, self.squash)
        )
        settings = [AuctionSetting(BASELINE_MECHANISM, reserve=reserves[0])]
        for name, mechanism in MECHANISMS.items():
            if name in requested or "all" in self.mechanisms:
                combinations = product(cs if mechanism.uses_c else [0.0], reserves, squashes[::-1])
                settings += [AuctionSetting(name, *combination) for combination in combinations]
        return list(dict.fromkeys(settings))

    def resolve_warmup(self, has_logs: bool) -> int | None:
        """Return each ad's warm-up impressions, or None for a start from the logs."""
        if self.start == "logged" or (has_logs and self.start is None and self.warmup is None):
            return None
        return self.warmup or DEFAULT_WARMUP

    def resolve_replication_count(self, search_count: int) -> int:
        """By default a small, short replay is repeated 10 times, and a larger one fewer times."""
        max_count = MAX_EPISODE_ROWS // (len(self.settings) * self.episodes)
        return self.replications or max(min(10, 10_000 // search_count, 50_000 // self.episodes, max_count), 1)
