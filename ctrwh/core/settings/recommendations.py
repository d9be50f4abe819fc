"""The settings of `[recommend]`."""

from typing import Annotated

from msgspec import Meta, Struct


class RecommendSettings(Struct, frozen=True):
    target_cpa: Annotated[
        float,
        Meta(ge=0, le=1e12, description="The most that a conversion may cost, in the reporting currency; 0 is unset."),
    ] = 0.0
    target_roas: Annotated[
        float,
        Meta(
            ge=0,
            le=1e6,
            description="The least conversion value for each unit of cost, such as 4 for 400% or an ACOS of 25%; 0 is "
            "unset. With both targets set, advice must hold under each.",
        ),
    ] = 0.0
    conversion_lag_days: Annotated[
        int, Meta(ge=0, le=90, description="How many of the latest days still lack conversions.")
    ] = 3
    window_days: Annotated[
        int, Meta(ge=7, le=3660, description="How many of the latest days recommendations read.")
    ] = 90
    min_probability: Annotated[
        float, Meta(ge=0.5, lt=1, description="The probability that a negative or a new keyword must reach.")
    ] = 0.9
    min_bid_probability: Annotated[
        float, Meta(ge=0.5, lt=1, description="The probability that a bid change, which is easy to undo, must reach.")
    ] = 0.8
