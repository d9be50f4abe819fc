"""Write a report on cost, conversions and what changed: a page, a workbook and a summary in reports/.

By default it covers the last complete week or, for rows by month or by download, the latest such period.
"""

import argparse
from dataclasses import fields

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.output import add_format_options, write_result
from ctrwh.cli.terminal import print_line
from ctrwh.core.errors import UsageError
from ctrwh.core.progress import print_notice, show_progress
from ctrwh.execution.session import open_session
from ctrwh.pipeline.building import upgrade_build
from ctrwh.report import ReportOptions, bind_report_table, write_report
from ctrwh.report.options import AUDIENCES, COMPARISONS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--week", metavar="DATE", help="any day of a complete week, such as 2026-01-05")
    add("--month", metavar="YYYY-MM", help="a calendar month")
    add("--from", dest="start", metavar="DATE", help="the first day of a range")
    add("--to", dest="end", metavar="DATE", help="its last day")
    add("--compare", choices=COMPARISONS, default="previous", help="with the period before (default), or a year before")
    add("--source", metavar="NAME", help="only this source")
    add("--advertiser", metavar="NAME", help="only this advertiser")
    add("--campaign", metavar="NAME", help="only this campaign")
    add("--audience", choices=AUDIENCES, default="analyst", help="a client's report has no appendix or table names")
    add("--brand", metavar="WORDS", help="the brand's words and phrases, separated by commas (setting report.brand)")
    add("--open", action="store_true", help="open the page in a browser")
    add("--table", metavar="NAME", help="write no report, but print every row of one of its tables")
    add_format_options(parser)


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    project = upgrade_build(warehouse.project)
    options = ReportOptions(**{field.name: getattr(args, field.name) for field in fields(ReportOptions)})
    if args.brand is not None:
        words = [word.strip() for word in args.brand.split(",") if word.strip()]
        project = project.override_settings({"report.brand": words})
    if args.table:
        with open_session(project) as session:
            table = bind_report_table(session, args.table, options)
            return write_result(session.connection, table.query, args)
    if args.format or args.output:
        raise UsageError("--format and -o go with --table NAME. The report itself is written to reports/.")
    with show_progress("Writing the report"):
        report = write_report(project, options=options)
    for line in (report.title, "", *report.sentences, "", report.html, report.workbook, report.summary):
        print_line(str(line))
    for warning in report.warnings:
        if warning not in report.sentences:
            print_notice(warning)
    if args.open:
        import webbrowser

        webbrowser.open(report.html.as_uri())
