"""Ad groups, devices and conversion values for a synthetic market, drawn from random streams of their own."""

import numpy as np
import polars as pl

MOBILE_CLICK_SHARE = 0.52
MOBILE_NON_CLICK_SHARE = 0.62  # Higher than the share of clicks, so mobile has the lower CTR.
MEDIAN_PRICE = 40.0
LOW_INTENT_PATTERN = "^(?:reviews|used|compare) "
LOW_INTENT_CONVERSION_FACTOR = 0.1


def draw_products(names: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Return each term's ad group, which is its level-3 cluster in `names`, and that ad group's price."""
    ad_groups = names.select(ad_group=pl.col("level3").unique(maintain_order=True))
    prices = ad_groups.with_columns(price=MEDIAN_PRICE * rng.lognormal(0, 0.5, len(ad_groups)))
    return names.select("term", ad_group="level3").join(prices, on="ad_group")


def add_details(rows: pl.DataFrame, products: pl.DataFrame, rng: np.random.Generator) -> pl.DataFrame:
    """Split each row by device, add `ad_group` and `conversion_value`, and thin the conversions of low-intent terms."""
    rows = rows.join(products, on="term", maintain_order="left")
    impressions, clicks, cost = (rows[name].to_numpy() for name in ("impressions", "clicks", "cost"))
    is_low_intent = rows["term"].str.contains(LOW_INTENT_PATTERN).to_numpy()
    conversions = rng.binomial(rows["conversions"], np.where(is_low_intent, LOW_INTENT_CONVERSION_FACTOR, 1))

    mobile_clicks = rng.binomial(clicks, MOBILE_CLICK_SHARE)
    mobile = {
        "impressions": mobile_clicks + rng.binomial(impressions - clicks, MOBILE_NON_CLICK_SHARE),
        "clicks": mobile_clicks,
        "cost": (cost * mobile_clicks / np.maximum(clicks, 1)).round(2),
        "conversions": rng.hypergeometric(conversions, clicks - conversions, mobile_clicks),
    }
    totals = {"impressions": impressions, "clicks": clicks, "cost": cost, "conversions": conversions}
    desktop = {name: (totals[name] - mobile[name]).round(2) for name in mobile}
    by_device = pl.concat(
        rows.with_columns(device=pl.lit(device), **measures).filter(pl.col("impressions") > 0)
        for device, measures in (("mobile", mobile), ("desktop", desktop))
    )
    value = pl.col("conversions") * pl.col("price") * rng.lognormal(0, 0.25, len(by_device))
    return by_device.with_columns(conversion_value=value.round(2)).drop("price")
