"""Recommendations as a CSV file that Google Ads Editor imports.

The columns are those of https://support.google.com/google-ads/editor/answer/57747. Editor creates whatever it does not
find, so an action is left out unless its campaign, ad group and match type are all known.
"""

from dataclasses import dataclass

import polars as pl

from ctrwh.core.errors import UsageError
from ctrwh.core.formatting import format_count

IS_OTHER_PLATFORM = pl.col("platform").str.contains("Amazon|Apple|Microsoft|Yandex").fill_null(False)


@dataclass(frozen=True)
class EditorFile:
    text: str
    notes: list[str]  # On the actions that were left out.


def build_editor_file(actions: pl.DataFrame) -> EditorFile:
    """Return the file for `actions`, which are rows of `recommendations` with their source's `platform`."""
    names = pl.col("campaign", "ad_group")
    exclusions = {
        "for another platform": IS_OTHER_PLATFORM & (pl.col("source").n_unique() > 1),
        "with no campaign or ad group name": pl.any_horizontal(names.is_null() | names.str.contains(r"^\d{8,}$")),
        "with no match type, which a keyword report would give": ~pl.col("match_type")
        .is_in(["exact", "phrase", "broad"])
        .fill_null(False),
        # An apostrophe would keep a spreadsheet from running it, but Editor would then take it for another name.
        "with a name that a spreadsheet would run as a formula": pl.any_horizontal(
            pl.col("campaign", "ad_group", "term").str.contains(r"^[-=+@\t\r]")
        ),
    }
    remedies = {"with no campaign or ad group name": " Export the report with the Campaign and Ad group columns."}
    notes = []
    for cause, is_excluded in exclusions.items():
        remaining = actions.filter(~is_excluded)
        if excluded_count := len(actions) - len(remaining):
            notes.append(
                f"The file leaves out {format_count(excluded_count, 'action')} {cause}.{remedies.get(cause, '')}"
            )
        actions = remaining
    if (account_count := actions.select("source", "advertiser").n_unique()) > 1:
        raise UsageError(
            f"The actions are for {account_count} accounts, and Google Ads Editor imports into one. "
            "Choose it with --source or --advertiser."
        )
    if len(actions.filter(IS_OTHER_PLATFORM)):
        notes.append(f"These actions are from {actions['platform'][0]}, not from Google Ads.")
    prefix = pl.when(pl.col("action") == "add_negative").then(pl.lit("Negative ")).otherwise(pl.lit(""))
    rows = actions.select(
        pl.col("campaign").alias("Campaign"),
        pl.col("ad_group").alias("Ad Group"),
        pl.col("term").alias("Keyword"),
        (prefix + pl.col("match_type").str.to_titlecase()).alias("Criterion Type"),
        pl.col("suggested_bid").alias("Max CPC"),
        pl.concat_str("reason", "evidence", separator=" ", ignore_nulls=True).alias("Comment"),
    )
    return EditorFile(rows.write_csv(float_precision=2), notes)
