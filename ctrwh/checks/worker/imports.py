"""Imports Great Expectations, or only the part that runs query expectations, which takes under half the time."""

import importlib
import importlib.metadata
import importlib.util
import sys

PACKAGE = "great_expectations"
# The partial import depends on the library's internal layout, so any other version is imported whole.
TESTED_VERSION_PREFIX = "1.25."
# The `__init__` of each imports every data source, expectation or metric, and through them scipy.stats and Altair.
AGGREGATING_PACKAGES = (
    PACKAGE,
    f"{PACKAGE}.data_context",
    f"{PACKAGE}.data_context.data_context",
    f"{PACKAGE}.datasource.fluent",
    f"{PACKAGE}.expectations",
    f"{PACKAGE}.expectations.core",
    f"{PACKAGE}.expectations.metrics",
)
UNUSED_OPTIONAL_PACKAGES = ("pyarrow", "pyspark")  # The library and pandas import these if they are installed.


def import_great_expectations(queries_only: bool) -> None:
    """Import the library into this process, which must not have imported it yet."""
    for name in UNUSED_OPTIONAL_PACKAGES:
        sys.modules[name] = None  # type: ignore[assignment]
    version = importlib.metadata.version(PACKAGE)
    if not queries_only or not version.startswith(TESTED_VERSION_PREFIX):
        importlib.import_module(PACKAGE)
        return
    for name in AGGREGATING_PACKAGES:  # Register each without executing it, so that its modules import singly.
        spec = importlib.util.find_spec(name)
        assert spec is not None
        sys.modules[name] = importlib.util.module_from_spec(spec)
    # The two names that those modules import from the packages.
    vars(sys.modules[PACKAGE])["__version__"] = version
    metrics = f"{PACKAGE}.expectations.metrics"
    provider = importlib.import_module(f"{metrics}.meta_metric_provider")
    vars(sys.modules[metrics])["MetaMetricProvider"] = provider.MetaMetricProvider
    importlib.import_module(f"{PACKAGE}.core")
    importlib.import_module(f"{metrics}.query_metrics")
