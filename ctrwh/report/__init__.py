"""The report: one HTML page, a workbook and a Markdown summary, from the models in sql/reporting.

`job` is the entry point. It resolves the `options` to `periods` and perhaps a slice, and gives each of the `sections`
a `ReportData` to read its models from. The `writers` turn the resulting blocks into files.
"""

from ctrwh.report.job import Report, bind_report_table, find_latest_period, write_report
from ctrwh.report.options import ReportOptions

__all__ = ["Report", "ReportOptions", "bind_report_table", "find_latest_period", "write_report"]
