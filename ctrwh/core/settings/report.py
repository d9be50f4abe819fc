"""The settings of `[report]`."""

from typing import Annotated, Literal

from msgspec import Meta, Struct, field


class ReportSettings(Struct, frozen=True):
    account_name: Annotated[
        str,
        Meta(description="The name at the top of the report. Empty means the advertiser's, or else the platform's."),
    ] = ""
    brand: Annotated[
        list[str],
        Meta(
            description="The brand's words and phrases, misspellings included. The report compares the terms that hold "
            "one with the rest, and no negative keyword blocks them."
        ),
    ] = field(default_factory=list)
    false_discovery_rate: Annotated[
        float, Meta(ge=0.0001, le=0.5, description="The share of a week's alerts that may be noise, on average.")
    ] = 0.05
    rank_by: Annotated[
        Literal["cost", "clicks"],
        Meta(
            description="What is at stake when `movers` is ranked. Those without a cost are ranked by clicks, after "
            "the others."
        ),
    ] = "cost"
