"""Load what is new in inbox/, build, check, publish, report and deliver.

Nothing is done or sent twice, so it is safe to run at any time. Each run adds to runs/run.log.

exit codes:
  0  all is well, or there was nothing to do
  1  a file was refused (the rest is published), or a check, the build or the report failed
  2  a wrong option or setting
  3  only delivery failed, or was not confirmed
"""

import argparse
import io
import signal
import threading
from contextlib import ExitStack, redirect_stderr, suppress

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.terminal import print_line
from ctrwh.core.progress import print_notice
from ctrwh.scheduling.run_log import format_outcomes, format_problems
from ctrwh.scheduling.runner import record_failed_start


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("files", nargs="*", metavar="FILE", help="load these as well")
    parser.add_argument("--json", action="store_true", help="print the summary as JSON, as in runs/last.json")
    parser.add_argument("--quiet", action="store_true", help="print only what went wrong, so that cron mails only that")


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> int:
    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():  # A scheduler's SIGTERM is logged as Ctrl-C is.
            stack.callback(signal.signal, signal.SIGTERM, signal.signal(signal.SIGTERM, signal.default_int_handler))
        if args.quiet:
            stack.enter_context(redirect_stderr(io.StringIO()))
        result = warehouse.run(*args.files)
    if args.json:
        print_line(result.to_json())
    elif not args.quiet:
        for outcome in format_outcomes(result):
            print_line(outcome)
    for problem in format_problems(result):
        print_notice(problem)
    return result.exit_code


def record_startup_error(args: argparse.Namespace, error: Exception) -> None:
    with suppress(OSError):  # If the directory cannot be written, `error` is still the one to show.
        result = record_failed_start(Warehouse(args.directory).project, error)
        if args.json:
            print_line(result.to_json())
