"""The settings of `[load]` and `[scope]`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct


class LoadSettings(Struct, frozen=True):
    week_start: Annotated[
        Literal["auto", "monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"],
        Meta(
            description="The first day of the week, fixed by the first load. auto is Monday, unless that load "
            "is weekly and starts otherwise."
        ),
    ] = "auto"
    report_kind: Annotated[
        str,
        Meta(
            description="Which report counts where a source has both: keywords or search_terms, or a list such as "
            "'amazon_ads=keywords, google_ads=search_terms'. Empty keeps the choice made when the source was "
            "first loaded."
        ),
    ] = ""
    currency: Annotated[
        str,
        Meta(
            description="The reporting currency, such as USD. Cost in any other is left out of totals. Empty means the "
            "first currency loaded."
        ),
    ] = ""
    most_lost: Annotated[
        float,
        Meta(
            ge=0.0,
            le=1.0,
            description="A file is refused if it lacks more than this share of the impressions that it would "
            "replace, or twice this share of the clicks.",
        ),
    ] = 0.25
    dates: Annotated[
        Literal["auto", "dmy", "mdy"],
        Meta(
            description="How to read a date such as 01/02/2026. auto settles it from the file, and refuses a file that "
            "leaves it open."
        ),
    ] = "auto"
    decimal: Annotated[
        Literal["auto", "point", "comma"],
        Meta(description="The decimal mark. auto settles it from the file, and refuses a file that leaves it open."),
    ] = "auto"
    max_unpacked_gb: Annotated[
        float, Meta(ge=0.0, description="The most that a zip or gzip file may unpack to, in GB.")
    ] = 50.0


class ScopeSettings(Struct, frozen=True):
    max_position: Annotated[
        int,
        Meta(
            ge=0,
            description="In a source with true positions, the scope is positions 1 to this. 0 keeps every position.",
        ),
    ] = 1
    match_type: Annotated[
        Literal["auto", "all", "exact", "phrase", "broad"],
        Meta(
            description="The match type in scope; a missing one counts as exact. auto is exact in a source with true "
            "positions, and all in any other."
        ),
    ] = "auto"
