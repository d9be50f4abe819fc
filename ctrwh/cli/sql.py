"""Query the published warehouse, read-only, in DuckDB's SQL.

With no query, it reads one from a pipe or opens a prompt. `ctrwh describe` lists the tables.

  ctrwh sql "from method_errors where bucket = 'all'"
  ctrwh sql "from forecast" -o forecast.parquet
"""

import argparse
import sys
from contextlib import suppress
from functools import partial

from ctrwh.api.warehouse import Warehouse
from ctrwh.cli.output import add_format_options, write_result
from ctrwh.cli.terminal import print_line
from ctrwh.core.errors import CtrwhError, UsageError
from ctrwh.core.progress import print_notice
from ctrwh.execution.queries import open_query_session, run_guarded
from ctrwh.execution.session import Session


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("query", nargs="?", metavar="QUERY", help="the SQL to run")
    add_format_options(parser)


def run_command(warehouse: Warehouse, args: argparse.Namespace) -> None:
    with open_query_session(warehouse.project) as session:
        if args.query is None and sys.stdin.isatty():
            return _run_prompt(session, args)
        query = sys.stdin.read().removeprefix("\ufeff") if args.query in (None, "-") else args.query
        if not query.strip():
            raise UsageError("The query is empty.")
        run_guarded(session, query, partial(write_result, session.connection, query, args))


def _run_prompt(session: Session, args: argparse.Namespace) -> None:
    with suppress(ImportError):
        import readline  # noqa: F401  # Importing it gives input() history and editing.
    print_notice("End a query with a semicolon. `show tables;` lists the tables, and Ctrl-D leaves.")
    query = ""
    while True:
        try:
            query += input("   ... " if query else "ctrwh> ") + "\n"
            if query.strip("; \n").lower() in ("exit", "quit", ".exit", ".quit", "\\q"):
                return
            if query.strip() and not query.rstrip().endswith(";"):
                continue
            run_guarded(session, query, partial(write_result, session.connection, query, args))
        except EOFError:
            return print_line()
        except KeyboardInterrupt:
            print_notice("\nStopped.")
        except CtrwhError as error:
            print_notice(str(error))
        query = ""
