"""The settings of `[checks]`."""

from typing import Annotated

from msgspec import Meta, Struct


class ChecksSettings(Struct, frozen=True):
    volume_factor: Annotated[
        float,
        Meta(
            ge=1,
            description="Warn when a week's impressions a day are this many times above or below the median "
            "of the four weeks before.",
        ),
    ] = 2.0
    ctr_factor: Annotated[
        float,
        Meta(
            ge=1,
            description="Warn when a week's CTR is this many times above or below that of the four weeks "
            "before, beyond chance.",
        ),
    ] = 1.5
    click_factor: Annotated[
        float,
        Meta(
            ge=1,
            description="Warn when a week's clicks a day are this many times the median of the four weeks "
            "before, beyond chance.",
        ),
    ] = 2.0
    stale_days: Annotated[
        int, Meta(ge=0, description="Warn when the newest week ended more than this many days ago.")
    ] = 14
    hidden_share: Annotated[
        float,
        Meta(
            ge=0, le=1, description="Warn when a platform hides the terms of more than this share of a source's clicks."
        ),
    ] = 0.3
    scope_share: Annotated[
        float, Meta(ge=0, le=1, description="Warn when the scope keeps less than this share of a source's impressions.")
    ] = 0.1
