"""Show what is loaded, which build is published, and what the next build would compute."""

import argparse

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line, print_table
from ctrwh.core.formatting import format_count
from ctrwh.pipeline.status import Status

LOAD_COLUMNS = ("load_id", "file", "kind", "source", "period_start", "period_end", "row_count", "impressions", "clicks")
LATEST_LOADS = 12


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--all", action="store_true", help=f"list every load, not only the last {LATEST_LOADS}")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    status = warehouse.status()
    loads = [load for load in status.loads if not load["unloaded"]]
    if not loads and not status.build:
        return print_line(f"Nothing is loaded in {warehouse.root}. Run `ctrwh load FILE`, or try `ctrwh demo`.")
    listed_loads = loads if args.all else loads[-LATEST_LOADS:]
    headings = ["id", "file", "kind", "source", "from", "to", "rows", "impressions", "clicks"]
    print_table(headings, [[load.get(column) for column in LOAD_COLUMNS] for load in listed_loads])
    if len(listed_loads) < len(loads):
        print_line(f"These are the last {len(listed_loads)} of {len(loads)} loads. `--all` lists the rest.")
    if withdrawn := len(status.loads) - len(loads):
        print_line(f"Not listed: {format_count(withdrawn, 'withdrawn load')}.")
    print_line(f"\n{_format_build(status)}")


def _format_build(status: Status) -> str:
    if status.build is None:
        return "Nothing is published yet. Run `ctrwh build`."
    published = f"Build {status.build} is published. It was made at {status.built_at}"
    published += "." if status.checked else ", without checks."
    if status.held:
        return f"{published}\nIt was rolled back to, which holds until a load, model or setting changes."
    if not status.stale:
        return f"{published}\nNothing is stale."
    public = ", ".join(sorted(name for name in status.stale if "." not in name))
    return f"{published}\n`ctrwh build` would compute {format_count(len(status.stale), 'stale model')}: {public}"
