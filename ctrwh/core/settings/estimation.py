"""The settings of `[pooled]`."""

from typing import Annotated

from msgspec import Meta, Struct


class PooledSettings(Struct, frozen=True):
    enabled: Annotated[
        bool,
        Meta(
            description="Whether to build method 11 and what rests on it: the forecast, position biases and "
            "clickabilities."
        ),
    ] = True
