"""List the tables, or show one table's columns, their meaning and where they come from.

`ctrwh describe settings` lists every setting with its value here.
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.pipeline.catalog import describe_catalog


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("table", nargs="?", metavar="TABLE", help="a table, or `settings`")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    description = describe_catalog(warehouse.project, args.table)
    if description.notes:
        print_line("\n".join(description.notes) + "\n")
    print_table(description.columns, description.rows)
