"""The settings of `[hierarchy]` and `[blend]`."""

from typing import Annotated

from msgspec import Meta, Struct, field


class HierarchySettings(Struct, frozen=True):
    sizes: Annotated[
        list[Annotated[float, Meta(ge=1.0, le=100000.0)]],
        Meta(
            min_length=4,
            max_length=4,
            description="The mean number of terms in a cluster at levels 1 to 4. Small accounts get smaller "
            "clusters. A change rebuilds the tree.",
        ),
    ] = field(default_factory=lambda: [3.4, 24.0, 136.0, 800.0])
    pair_test_terms: Annotated[
        int,
        Meta(
            ge=2,
            le=500,
            description="How many terms term_pair_tests compares at each position: those with the most advertisers.",
        ),
    ] = 30
    pair_test_advertisers: Annotated[
        int, Meta(ge=2, description="The fewest advertisers that a term needs at a position to enter term_pair_tests.")
    ] = 5


class BlendSettings(Struct, frozen=True):
    weights: Annotated[
        list[Annotated[float, Meta(ge=0, le=1000000000.0)]],
        Meta(
            min_length=5,
            max_length=5,
            description="The weights that methods 3 to 10 give to the term's own rate and to levels 1 to 4.",
        ),
    ] = field(default_factory=lambda: [1.0, 0.5, 0.25, 0.125, 0.0625])
