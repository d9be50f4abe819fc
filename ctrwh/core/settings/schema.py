"""The root of the settings. Each setting declares its type, limits, description and default once."""

from typing import Annotated

from msgspec import Meta, Struct, field

from ctrwh.core.settings.auction import AuctionSettings
from ctrwh.core.settings.checks import ChecksSettings
from ctrwh.core.settings.estimation import PooledSettings
from ctrwh.core.settings.hierarchy import BlendSettings, HierarchySettings
from ctrwh.core.settings.loading import LoadSettings, ScopeSettings
from ctrwh.core.settings.recommendations import RecommendSettings
from ctrwh.core.settings.report import ReportSettings
from ctrwh.core.settings.scheduling import DeliverySettings, RunSettings


class SparkSettings(Struct, frozen=True):
    master: Annotated[
        str,
        Meta(
            description="Where `build --engine spark` runs: local[*], or a cluster's master URL. Every worker "
            "must mount "
            "this directory at the same path."
        ),
    ] = "local[*]"
    options: Annotated[
        list[str],
        Meta(description="Further Spark configuration, as a list of key=value, such as spark.executor.memory=8g."),
    ] = field(default_factory=list)


class Settings(Struct, frozen=True):
    memory: Annotated[
        str,
        Meta(
            description="The most memory that DuckDB may use, such as 4GB; beyond it, work spills to disk. Empty means "
            "80% of the machine's."
        ),
    ] = ""
    threads: Annotated[int, Meta(ge=0, description="How many cores to use; 0 means all.")] = 0
    keep_builds: Annotated[int, Meta(ge=2, description="How many builds to keep, the published one included.")] = 3
    auction: AuctionSettings = field(default_factory=AuctionSettings)
    blend: BlendSettings = field(default_factory=BlendSettings)
    checks: ChecksSettings = field(default_factory=ChecksSettings)
    delivery: DeliverySettings = field(default_factory=DeliverySettings)
    hierarchy: HierarchySettings = field(default_factory=HierarchySettings)
    load: LoadSettings = field(default_factory=LoadSettings)
    pooled: PooledSettings = field(default_factory=PooledSettings)
    recommend: RecommendSettings = field(default_factory=RecommendSettings)
    report: ReportSettings = field(default_factory=ReportSettings)
    run: RunSettings = field(default_factory=RunSettings)
    scope: ScopeSettings = field(default_factory=ScopeSettings)
    spark: SparkSettings = field(default_factory=SparkSettings)
