"""Rows of `recommendations` and `recommendation_status` as sentences, for the command line and the report."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from typing import Any

from ctrwh.core.formatting import (
    format_count,
    format_date_range,
    format_money,
    format_number,
    format_percent,
    join_words,
    quote_text,
)

AMAZON_AUTOMATIC_TARGET = "*"
MAX_DESCRIBED_ACCOUNTS = 4
ACTION_NOUNS = {
    "add_negative": "negative keyword",
    "lower_bid": "bid cut",
    "add_keyword": "new keyword",
    "raise_bid": "bid increase",
}
CAUSES = {
    "no_estimates": "pooled.enabled is false, so conversion rates are not estimated",
    "no_cost": "the files have no cost column",
    "other_currency": "the cost is not in the reporting currency (load.currency); use --source for its own currency",
    "no_conversions": "the files have no conversions column",
    "no_conversion_values": "a target ROAS needs a conversion value column, and the files have none",
    "few_conversions": "there are fewer than 15 conversions to judge by",
    "tracking_gap": "conversions have all but stopped while clicks go on, so tracking may be broken",
    "inactive": "the rows end more than four weeks before the latest ones loaded",
}


def describe_action(action: Mapping[str, Any]) -> str:
    """Return a row of `recommendations` as an instruction."""
    match_type = action["match_type"]
    term = "automatic targeting" if action["term"] == AMAZON_AUTOMATIC_TARGET else quote_text(action["term"])
    if action["action"] == "add_negative":
        return f"Add {term} as a negative {match_type} keyword"
    bid = format_number(action["suggested_bid"], 2)
    if action["action"] == "add_keyword":
        return f"Add {term} as an exact keyword, with a bid of {bid}"
    verb = "Lower" if action["action"] == "lower_bid" else "Raise"
    return f"{verb} the bid on {term}{f' ({match_type})' if match_type else ''} to {bid}"


def describe_reason(action: Mapping[str, Any]) -> str:
    """Return the `reason` of a row of `recommendations`, followed by its account-wide `evidence` if it has any."""
    return " ".join(filter(None, [action["reason"], action["evidence"]]))


def describe_totals(actions: Sequence[Mapping[str, Any]], accounts: Sequence[Mapping[str, Any]]) -> str:
    """Return the number of `actions` of each kind, their summed weekly impact, the target and the window's dates."""
    if not actions:
        return "The evidence supports no change this week."
    counts = Counter(action["action"] for action in actions)
    kinds = join_words([format_count(counts[name], noun) for name, noun in ACTION_NOUNS.items() if counts[name]])
    keys = {(action["source"], action["advertiser"]) for action in actions}
    accounts = [account for account in accounts if (account["source"], account["advertiser"]) in keys]
    impact = _format_account_money(sum(action["weekly_impact"] for action in actions), accounts[0])
    window = ""
    if dated := [account for account in accounts if account["last_day"]]:
        first_day, last_day = min(row["first_day"] for row in dated), max(row["last_day"] for row in dated)
        window = f", based on {format_date_range(first_day, last_day)}"
    return f"Recommended: {kinds}, worth about {impact} a week{window}. {_describe_applied_target(counts, accounts)}"


def _describe_applied_target(actions: Collection[str], accounts: Sequence[Mapping[str, Any]]) -> str:
    """Return the target that priced `actions`, which are values of the column `action`."""
    account = accounts[0]
    if not account["is_target_assumed"]:
        return _describe_target(account)
    if len(accounts) > 1:
        return "The assumed targets are each account's own CPA and ROAS, with a margin of 1.5 times."
    limits = []
    if "add_negative" in actions or "lower_bid" in actions:
        limits.append(f"{_describe_limits(account, 'max_cpa', 'min_roas', 'of', 'of')} for cuts")
    if "add_keyword" in actions or "raise_bid" in actions:
        limits.append(f"{_describe_limits(account, 'min_cpa', 'max_roas', 'of', 'of')} for increases")
    return f"The assumed target is {', and '.join(limits)}."


def format_probability(probability: float) -> str:
    """Return `probability` as a whole percentage, rounded down and never certain."""
    return f"{min(int(round(100 * probability, 6)), 99)}%"


def describe_accounts(accounts: Sequence[Mapping[str, Any]]) -> list[str]:
    """Return what was assumed for `accounts`, which are rows of `recommendation_status`, or why they get no actions."""
    if not accounts:
        return ["Nothing is recommended, because no traffic is loaded."]
    if len(accounts) == 1:
        return _describe_account(accounts[0])
    if len(accounts) <= MAX_DESCRIBED_ACCOUNTS:
        return [
            f"{', '.join(filter(None, [account['advertiser'], account['source']]))}: {note}"
            for account in accounts
            for note in _describe_account(account)
        ]
    counts = Counter(account["status"] for account in accounts)
    notes = [
        f"Nothing is recommended for {format_count(counts[status], 'advertiser')}, because {cause}."
        for status, cause in CAUSES.items()
        if counts[status]
    ]
    if any(account["status"] == "ready" and account["is_target_assumed"] for account in accounts):
        notes.append("No target is set, so each advertiser's own CPA and ROAS stand in, with a margin of 1.5 times.")
    return notes


def _describe_account(account: Mapping[str, Any]) -> list[str]:
    if account["status"] != "ready":
        return [f"Nothing is recommended, because {CAUSES[account['status']]}."]
    is_withheld = account["conversions"] is None  # In a report on one campaign.
    conversions = "the whole account" if is_withheld else format_count(account["conversions"], "conversion")
    if account["last_day"]:
        notes = [f"Based on {conversions} over {format_date_range(account['first_day'], account['last_day'])}."]
    else:
        notes = [f"Based on {conversions} in undated rows, which are taken to cover 30 days."]
    notes.append(_describe_target(account))
    if not account["has_search_terms"]:
        notes.append("Negative and new keywords need a recent search-term report.")
    return notes


def _describe_target(account: Mapping[str, Any]) -> str:
    if not account["is_target_assumed"]:
        return f"The target is {_describe_limits(account, 'max_cpa', 'min_roas', 'of', 'of')}."
    return (
        "No target is set, so the account's past results stand in, with a margin of 1.5 times: cuts need "
        f"{_describe_limits(account, 'max_cpa', 'min_roas', 'above', 'below')}, and increases "
        f"{_describe_limits(account, 'min_cpa', 'max_roas', 'below', 'above')}."
    )


def _describe_limits(account: Mapping[str, Any], cpa_key: str, roas_key: str, cost_word: str, return_word: str) -> str:
    """Return the limits that `account` has. `cost_word` precedes a CPA or an ACOS, and `return_word` a ROAS."""
    limits = []
    if cpa := account[cpa_key]:
        limits.append(f"a CPA {cost_word} {_format_account_money(cpa, account)}")
    if (roas := account[roas_key]) and str(account["platform"]).startswith("Amazon"):
        limits.append(f"an ACOS {cost_word} {format_percent(1 / roas, 0)}")
    elif roas:
        limits.append(f"a ROAS {return_word} {format_number(roas, 2)}")
    return " and ".join(limits)


def _format_account_money(amount: float, account: Mapping[str, Any]) -> str:
    return " ".join(filter(None, [format_money(amount), account["currency"]]))
