"""The settings of `[auction]`."""

from typing import Annotated

from msgspec import Meta, Struct


class AuctionSettings(Struct, frozen=True):
    searches: Annotated[
        int,
        Meta(
            ge=1,
            description="The most terms that a replay takes from the warehouse. Beyond it they are sampled, favouring "
            "volume.",
        ),
    ] = 1000
    ads: Annotated[
        int,
        Meta(
            ge=2,
            le=1000,
            description="Ads in each search of the warehouse's market: the most that are taken, and the number that "
            "simulated rivals fill up to.",
        ),
    ] = 12
    prior_clicks: Annotated[
        float,
        Meta(
            ge=1.0,
            le=10000.0,
            description="The pseudo-clicks that an ad's prior is worth to the mechanisms prior, gittins and "
            "thompson, and in the posteriors of a market file with logs.",
        ),
    ] = 2.0
    discount: Annotated[
        float,
        Meta(ge=0.5, le=0.9999, description="The discount per impression behind the indices of the mechanism gittins."),
    ] = 0.999
    max_efficiency_loss: Annotated[
        float,
        Meta(
            ge=0, le=1, description="The share of plain GSP's efficiency that the setting a replay recommends may lose."
        ),
    ] = 0.0005
