"""A market, or rivals' prices, from a user's file or frame."""

from collections.abc import Sequence
from typing import Any

import polars as pl

from ctrwh.auction.market_source import UNDATED_LOG_EPISODES, MarketSource
from ctrwh.auction.validation import MIN_TOP_BIAS
from ctrwh.core.errors import CtrwhError
from ctrwh.core.settings import Settings
from ctrwh.readers import get_input_name, read_table

REQUIRED_COLUMNS = {"search": "text", "ad": "text", "bid": "number"}
RATE_COLUMNS = ("clickability", "clickability_sd", "prior_ctr", "position_bias")
AMOUNT_COLUMNS = ("weight", "clicks", "exposure", "impressions")
MAX_AMOUNT = 1e12
FALLBACK_PRIOR_CTR = 0.02  # For an ad with no other to take a prior from.


def read_market_file(settings: Settings, data: Any, requested_searches: Sequence[str]) -> MarketSource:
    """Read the market in `data`, a path or a frame. docs/auctions.md describes its columns."""
    name = get_input_name(data)
    optional_columns = dict.fromkeys(RATE_COLUMNS, "rate") | dict.fromkeys(AMOUNT_COLUMNS, "number")
    ads = read_table(settings, data, REQUIRED_COLUMNS, optional_columns)
    present = {column for column in ads.columns if ads[column].is_not_null().any()}
    has_logs = "clicks" in present and bool(present & {"exposure", "impressions"})
    ads = ads.with_columns(
        pl.col("search", "ad").str.normalize("NFC").str.replace_all(r"\s+", " ").str.strip_chars(),
        *(pl.lit(None, pl.Float64).alias(column) for column in optional_columns.keys() - present),
    ).with_columns(weight=pl.coalesce("weight", pl.max("weight").over("search")))
    if "position_bias" not in present:
        ads = ads.drop("position_bias")
    _validate_ads(name, ads, has_logs)

    ads = ads.with_columns(cold_weight=pl.col("weight").fill_null(1.0))
    prior_caveats, log_caveats, logged_episodes = [], [], None
    if missing_count := ads["prior_ctr"].null_count():
        basis = "mean clickability" if ads["clickability"].is_not_null().all() else "pooled rate"
        prior_caveats.append(
            f"Ads with no prior_ctr ({missing_count:,}) take the {basis} of the others in their search."
        )
    if has_logs:
        ads = ads.with_columns(pl.col("clicks").fill_null(0), exposure=pl.coalesce("exposure", "impressions", 0.0))
    ads = _fill_priors(ads)
    if has_logs:
        ads, logged_episodes = _add_posteriors_and_volumes(name, ads, settings.auction.prior_clicks)
        if "exposure" not in present:
            log_caveats.append("The market has no exposure column, so every logged impression counts as one in slot 1.")
    return MarketSource(
        name, ads, requested_searches, logged_episodes, prior_caveats=prior_caveats, log_caveats=log_caveats
    )


def read_prices(settings: Settings, data: Any) -> list[float]:
    rows = read_table(settings, data, {"price": "number"})
    _validate_amounts(get_input_name(data), rows, "price")
    return rows["price"].to_list()


def _fill_priors(ads: pl.DataFrame) -> pl.DataFrame:
    """A missing prior is the rate of the search's other ads, else of all other ads."""
    if ads["clickability"].is_not_null().all():
        numerator, denominator = pl.col("clickability"), pl.col("clickability").is_not_null().cast(pl.Float64)
        is_informative = denominator.sum() > denominator
    else:
        numerator, denominator = pl.col("clicks"), pl.col("exposure")
        is_informative = (denominator.sum() > denominator) & (numerator.sum() > numerator)
    rate = pl.when(is_informative).then((numerator.sum() - numerator) / (denominator.sum() - denominator))
    return ads.with_columns(
        prior_ctr=pl.coalesce("prior_ctr", rate.over("search"), rate, FALLBACK_PRIOR_CTR).clip(0, 1)
    )


def _add_posteriors_and_volumes(name: str, ads: pl.DataFrame, prior_clicks: float) -> tuple[pl.DataFrame, float]:
    """Return `ads` with the columns that a logged start needs, and the logged traffic in episodes."""
    shape = prior_clicks + pl.col("clicks")
    mean = pl.coalesce("clickability", (shape / (prior_clicks / pl.col("prior_ctr") + pl.col("exposure"))).clip(0, 1))
    auctions = pl.coalesce("impressions", "exposure").max().over("search")
    volume = pl.coalesce("weight", auctions / UNDATED_LOG_EPISODES)
    ads = ads.with_columns(
        clickability=mean,
        clickability_sd=pl.coalesce("clickability_sd", mean / shape.sqrt()),
        auctions=auctions,
        volume=volume,
        weight=volume,
    )
    logged_auctions, episode_auctions = ads.unique("search").select("auctions", "volume").sum().row(0)
    if not episode_auctions:
        raise CtrwhError(f"{name} has no traffic: every search has a weight or an exposure of 0.")
    return ads, logged_auctions / episode_auctions


def _validate_ads(name: str, ads: pl.DataFrame, has_logs: bool) -> None:
    if not has_logs:
        remedy = "Give each ad a `clickability`, or its logged `clicks` and `exposure` (or `impressions`)."
        if ads["clickability"].is_null().all():
            raise CtrwhError(f"{name} has no clickability. {remedy}")
        _reject_rows(name, ads, pl.col("clickability").is_null(), f"clickability is empty. {remedy}")
    for column in ("bid", *AMOUNT_COLUMNS):
        _validate_amounts(name, ads, column, " for {ad!r} in {search!r}")
    is_duplicate = ~pl.struct("search", "ad").is_first_distinct()
    _reject_rows(name, ads, is_duplicate, "the search {search!r} lists the ad {ad!r} twice. Keep one row for each.")
    message = "weight is {weight:g}, unlike the first row of the search {search!r}. Give it one weight."
    _reject_rows(name, ads, pl.col("weight") != pl.first("weight").over("search"), message)
    if "position_bias" in ads.columns:
        slots = ads.with_columns(pl.col("position_bias").fill_null(0))
        slots = slots.with_columns(previous_bias=pl.col("position_bias").shift().over("search"))
        has_no_slot = pl.col("previous_bias").is_null() & (pl.col("position_bias") < MIN_TOP_BIAS)
        message = "the search {search!r} has no slots. Give its first row a position_bias above 0."
        _reject_rows(name, slots, has_no_slot, message)
        message = (
            "position_bias rises from {previous_bias:g} to {position_bias:g} in the search {search!r}. "
            "A search's nth row gives its nth slot's bias, so biases must not rise."
        )
        _reject_rows(name, slots, pl.col("position_bias") > pl.col("previous_bias"), message)


def _validate_amounts(name: str, rows: pl.DataFrame, column: str, location: str = "") -> None:
    message = f"{column} is {{{column}:g}}{location}, and must be from 0 to {MAX_AMOUNT:g}. Correct the value."
    _reject_rows(name, rows, ~pl.col(column).is_between(0, MAX_AMOUNT), message)


def _reject_rows(name: str, rows: pl.DataFrame, is_invalid: pl.Expr, message: str) -> None:
    """Raise for the first row that `is_invalid`. `message` is a format string of its columns."""
    for row in rows.with_row_index("row", 1).filter(is_invalid).head(1).to_dicts():
        raise CtrwhError(f"{name}, row {row['row']:,} below the header: {message.format(**row)}")
