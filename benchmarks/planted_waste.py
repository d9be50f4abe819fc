"""Synthetic search-term reports with planted wasteful words, and the true saving of a set of negatives."""

from dataclasses import dataclass
from datetime import date, timedelta

import numpy as np
import polars as pl

WASTEFUL_WORDS = ["free", "jobs", "diy", "salary", "pdf", "used", "repair", "meaning", "wiki", "recall"]
AD_GROUP_COUNT, WEEK_COUNT, VOCABULARY_SIZE = 8, 12, 300
CONVERSION_RATE, CPC, WASTEFUL_TERM_SHARE = 0.05, 1.5, 0.15
TARGET_CPA = CPC / CONVERSION_RATE
FIRST_WEEK = date(2026, 1, 5)


@dataclass(frozen=True)
class Account:
    rows: pl.DataFrame  # The report: one row for each term in each week in which it was shown.
    terms: pl.DataFrame  # The truth: ad_group, term, is_wasteful, weekly_cost and weekly_saving at TARGET_CPA.


def simulate_account(
    seed: int, click_count: int, wasteful_word_count: int, multiplier: float = 0.1, sigma: float = 0.2
) -> Account:
    """Return an account of about `click_count` clicks, with one term for every 8 of them.

    A term with a wasteful word converts at `multiplier` times the rate. Conversion rates also vary by ad group and by
    term, lognormally with `sigma`, and CPCs vary by term with a sigma of 0.3.
    """
    rng = np.random.default_rng(seed)
    term_count = click_count // 8
    groups = rng.integers(AD_GROUP_COUNT, size=term_count)
    is_wasteful = rng.random(term_count) < WASTEFUL_TERM_SHARE * bool(wasteful_word_count)
    modifiers = rng.choice(VOCABULARY_SIZE, (term_count, 2), p=_get_zipf_weights(VOCABULARY_SIZE, 0.8))
    word_count = max(wasteful_word_count, 1)
    wasteful_words = rng.choice(WASTEFUL_WORDS[:word_count], term_count, p=_get_zipf_weights(word_count, 0.5))
    texts = [
        f"word{first} product{group} word{second}" + f" {word}" * int(has_word)
        for group, (first, second), word, has_word in zip(groups, modifiers, wasteful_words, is_wasteful, strict=True)
    ]
    volumes = rng.lognormal(0, 1.3, term_count)
    variation = rng.lognormal(-(sigma**2) / 2, sigma, AD_GROUP_COUNT + term_count)
    terms = pl.DataFrame(
        {
            "campaign": "generic",
            "ad_group": [f"group {group}" for group in groups],
            "keyword": [f"product{group}" for group in groups],
            "term": texts,
            "is_wasteful": is_wasteful,
            "weekly_clicks": volumes / volumes.sum() * click_count / WEEK_COUNT,
            "cpc": CPC * rng.lognormal(-0.045, 0.3, term_count),
            "rate": CONVERSION_RATE
            * np.where(is_wasteful, multiplier, 1)
            * variation[groups]
            * variation[AD_GROUP_COUNT:],
        }
    ).unique("term", keep="first", maintain_order=True)
    weeks = pl.DataFrame({"week": [FIRST_WEEK + timedelta(weeks=index) for index in range(WEEK_COUNT)]})
    rows = terms.join(weeks, how="cross", maintain_order="left_right")
    impressions = rng.poisson(rows["weekly_clicks"].to_numpy() * 10)
    clicks = rng.binomial(impressions, 0.1)
    rows = rows.select(
        "week",
        "campaign",
        "ad_group",
        "keyword",
        "term",
        match_type=pl.lit("broad"),
        impressions=impressions,
        clicks=clicks,
        cost=(pl.col("cpc") * clicks).round(2),
        conversions=rng.binomial(clicks, rows["rate"].to_numpy()),
    )
    truth = terms.select(
        "ad_group",
        "term",
        "is_wasteful",
        weekly_cost=pl.col("weekly_clicks") * pl.col("cpc"),
        weekly_saving=pl.col("weekly_clicks") * (pl.col("cpc") - pl.col("rate") * TARGET_CPA),
    )
    return Account(rows.filter(pl.col("impressions") > 0), truth)


def select_blocked_terms(account: Account, actions: pl.DataFrame) -> pl.DataFrame:
    """Return the rows of `account.terms` that the negatives among `actions` block."""
    negatives = actions.filter(action="add_negative").select("ad_group", "match_type", negative="term")
    holds_phrase = pl.format(" {} ", "term").str.contains(pl.format(" {} ", "negative"), literal=True)
    is_blocked = (pl.col("term") == pl.col("negative")) | ((pl.col("match_type") == "phrase") & holds_phrase)
    matches = account.terms.join(negatives, on="ad_group").filter(is_blocked)
    return account.terms.join(matches, on="term", how="semi")


def compute_captured_share(account: Account, actions: pl.DataFrame) -> float:
    """Return the true saving of the negatives, over that of blocking exactly the terms with a wasteful word."""
    ideal_saving = account.terms.filter("is_wasteful")["weekly_saving"].sum()
    return float(select_blocked_terms(account, actions)["weekly_saving"].sum()) / float(ideal_saving)


def compute_blocked_share(account: Account, actions: pl.DataFrame) -> float:
    """Return the share of the account's true weekly cost that the negatives block."""
    return float(select_blocked_terms(account, actions)["weekly_cost"].sum()) / float(
        account.terms["weekly_cost"].sum()
    )


def _get_zipf_weights(count: int, exponent: float) -> np.ndarray:
    weights = np.arange(1, count + 1) ** -exponent
    return weights / weights.sum()
