"""From the readers' typed rows to immutable Parquet under data/.

A batch (batch) writes each file's rows (traffic, lists) and checks them against the file's own totals (totals). It then
decides which earlier rows they replace (replacement, from slices, comparison and evidence), and records the load
(ledger). The models in sql/staging work out from these records which rows are in use.
"""

from ctrwh.loading.jobs import load_files, unload_file
from ctrwh.loading.results import LoadResult

__all__ = ["LoadResult", "load_files", "unload_file"]
