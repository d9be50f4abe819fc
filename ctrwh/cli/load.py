"""Store exports and logs.

Takes platform exports as they are downloaded, and performance, bids, hierarchy and prediction files in the plain
columns, as CSV, TSV, xlsx, JSON, Parquet, zip, gzip or a directory of parts. The header tells what a file is.
A new download of the same traffic replaces the older rows, and other traffic is added. A file that could be either is
refused. If any file is refused, nothing is stored.
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line
from ctrwh.core.errors import UsageError
from ctrwh.core.progress import print_notice
from ctrwh.readers import list_layouts

FORWARDED_OPTIONS = (
    *("source", "replace", "add", "accept", "keep", "currency"),
    *("layout", "sheet", "encoding", "dates", "decimal", "period"),
)


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE", help="a file, a directory of parts, or a glob")
    parser.add_argument("--source", metavar="NAME", help="where the traffic is from (default: the platform)")
    parser.add_argument(
        "--keep",
        action="append",
        default=[],
        metavar="COLUMN",
        help="store another column in `attributes`; remembered for files with this header",
    )
    overlap = parser.add_mutually_exclusive_group()
    overlap.add_argument("--replace", action="store_true", help="replace older rows for the same days and campaigns")
    overlap.add_argument("--add", action="store_true", help="add to older rows for the same days and campaigns")
    parser.add_argument("--accept", action="store_true", help="load a file that disagrees with its own total")
    reading = parser.add_argument_group("where the file does not say")
    reading.add_argument(
        "--map",
        action="append",
        default=[],
        metavar="OURS=THEIRS",
        help="name a column, as in term=Query, or ignore one, as in position=; remembered for files with this header",
    )
    reading.add_argument("--period", nargs=2, metavar=("START", "END"), help="the days that an undated file covers")
    reading.add_argument("--currency", metavar="CODE", help="the currency of its cost and value, such as EUR")
    reading.add_argument("--dates", choices=["dmy", "mdy"], help="how to read 01/02/2026")
    reading.add_argument("--decimal", choices=["point", "comma"], help="the decimal mark")
    reading.add_argument("--encoding", metavar="NAME", help="the text encoding, such as cp1250")
    reading.add_argument("--sheet", metavar="NAME", help="the sheet of a workbook")
    reading.add_argument("--layout", choices=list_layouts(), help="a public data set that has no header")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    if invalid_pair := next((pair for pair in args.map if "=" not in pair), None):
        raise UsageError(f"--map takes OURS=THEIRS, as in term=Query, not {invalid_pair!r}.")
    columns = {ours.strip().lower(): theirs.strip() for ours, _, theirs in (pair.partition("=") for pair in args.map)}
    results = warehouse.load(*args.files, map=columns, **{name: getattr(args, name) for name in FORWARDED_OPTIONS})
    for result in results:
        print_line(str(result))
    if any(result.status == "loaded" for result in results):
        print_notice("Run `ctrwh build` to bring the warehouse up to date.")
