"""The command line. Each command is the module of its name, with `add_arguments` and `run_command`."""

import argparse
import atexit
import gc
import importlib
import io
import os
import sys
from collections.abc import Sequence
from pathlib import Path

from ctrwh.api.warehouse import Warehouse
from ctrwh.core.errors import CtrwhError, UsageError, is_interrupt
from ctrwh.core.progress import print_notice
from ctrwh.core.settings import parse_assignment
from ctrwh.storage.protection import require_unprotected

COMMANDS = {
    "demo": "Make a synthetic marketplace and run everything on it",
    "load": "Store exports and logs",
    "build": "Build what is stale, check it and publish it",
    "run": "Load, build and report: the one command for a scheduler",
    "sql": "Query the warehouse",
    "evaluate": "The error table, and which method to trust",
    "predict": "Predict the CTR of any text",
    "backtest": "Past forecasts and recommendations against what followed",
    "recommend": "Negative keywords, new keywords and bids to change this week",
    "check": "Run the checks and show failing rows",
    "report": "Write the weekly report",
    "replay": "Replay auctions with a value-of-learning bonus",
    "bid": "An advertiser's best bid while its CTR is being learnt",
    "schedule": "Print a cron, systemd, Task Scheduler or GitHub Actions entry",
    "test": "Run the unit tests of your models",
    "status": "What is loaded, published and stale",
    "describe": "Tables and settings: columns, meaning and lineage",
    "unload": "Withdraw a load",
    "rollback": "Publish the previous build again",
}


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(100_000)  # Imports make a million objects, and hardly any garbage.
    atexit.register(gc.freeze)  # Nor is it worth looking for some on the way out.
    _configure_streams()
    try:
        args = parse_arguments(sys.argv[1:] if argv is None else argv)
        return args.module.run_command(_open_warehouse(args), args) or 0
    except CtrwhError as error:
        print_notice(f"Error: {error}")
        return error.exit_code
    except BrokenPipeError:  # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except OSError as error:
        print_notice(f"Error: {error.strerror or error}" + (f": {error.filename}" if error.filename else ""))
        return 1
    except (KeyboardInterrupt, RuntimeError) as error:
        if not is_interrupt(error):
            raise
        print_notice("Stopped.")
        return 130


def _configure_streams() -> None:
    """Write UTF-8 to files and pipes, where Windows would use its code page, and never fail on a character."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace")


def _open_warehouse(args: argparse.Namespace) -> Warehouse:
    """A command's module may define `record_startup_error(args, error)`, to log an error that precedes its call."""
    try:
        if args.unknown_arguments:
            raise UsageError(
                f"Unknown arguments: {' '.join(args.unknown_arguments)}. See `ctrwh {args.command} --help`."
            )
        warehouse = Warehouse(args.directory, dict(map(parse_assignment, args.assignments + args.command_assignments)))
        if not warehouse.root.is_dir() and args.command not in ("demo", "load", "run", "replay"):
            raise UsageError(f"There is no directory {warehouse.root}.")
        if getattr(args, "output", None):
            require_unprotected(warehouse.root, Path(args.output))
        _ = warehouse.project.settings  # An invalid setting is an error for every command.
    except (CtrwhError, OSError) as error:
        if hasattr(args.module, "record_startup_error"):
            args.module.record_startup_error(args, error)
        raise
    return warehouse


class _CommandParser(argparse.ArgumentParser):
    """Imports its command only when that command is asked for, which keeps start-up short."""

    def parse_known_args(self, args=None, namespace=None):  # type: ignore[no-untyped-def]
        if self.get_default("module") is None:
            module = importlib.import_module(f"ctrwh.cli.{self.prog.split()[-1]}")
            self.description = module.__doc__
            module.add_arguments(self)
            _add_common_options(self, argparse.SUPPRESS, "command_assignments")
            self.set_defaults(module=module)
        return super().parse_known_args(args, namespace)


def parse_arguments(argv: Sequence[str]) -> argparse.Namespace:
    from ctrwh import __version__

    parser = argparse.ArgumentParser(
        prog="ctrwh",
        description="A SQL warehouse for sponsored-search click-through rates.",
        epilog="Start with `ctrwh demo`, or with `ctrwh run YOUR-EXPORT.csv`. `ctrwh COMMAND --help` says more.",
        suggest_on_error=True,
    )
    parser.add_argument("--version", action="version", version=f"ctrwh {__version__}")
    _add_common_options(parser, ".", "assignments")
    commands = parser.add_subparsers(title="commands", dest="command", metavar="COMMAND", parser_class=_CommandParser)
    for name, summary in COMMANDS.items():
        commands.add_parser(
            name, help=summary, formatter_class=argparse.RawDescriptionHelpFormatter, suggest_on_error=True
        )
    args, unknown_arguments = parser.parse_known_args(argv)
    args.unknown_arguments = unknown_arguments
    if args.command is None:
        parser.print_help(sys.stderr)
        parser.exit(2)
    return args


def _add_common_options(parser: argparse.ArgumentParser, default_directory: str, assignments: str) -> None:
    common = parser.add_argument_group("options of every command")
    common.add_argument(
        "-C", dest="directory", metavar="DIR", default=default_directory, help="work in DIR, not the current directory"
    )
    common.add_argument(
        "--set", dest=assignments, metavar="KEY=VALUE", action="append", default=[], help="override a setting"
    )
