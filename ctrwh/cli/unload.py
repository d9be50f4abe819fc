"""Withdraw a load.

The rows that it replaced are in use again from the next build. `ctrwh run` then skips the same bytes in inbox/,
and `ctrwh load` brings them back.
"""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line
from ctrwh.core.progress import print_notice
from ctrwh.loading.results import format_traffic


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("which", metavar="ID|FILE", help="the load's id, as `ctrwh status` shows it, or its file")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    result = warehouse.unload(args.which)
    print_line(f"Unloaded load {result.load_id} ({result.path.name}).")
    if result.impressions is not None:
        print_notice(f"It had {format_traffic(result.impressions, result.cost)}.")
    print_notice("Run `ctrwh build` to bring the warehouse up to date.")
