"""Time every command, and its Python method, on your files or on a synthetic market.

The command line's time is a whole process's. Python's is a call in a process that has made the same call before.
"""

import argparse
import io
import tempfile
from contextlib import redirect_stderr
from pathlib import Path

from processes import CTRWH, measure_command, measure_seconds

import ctrwh
from ctrwh.cli.terminal import print_table
from ctrwh.core.errors import CtrwhError
from ctrwh.demo.market import generate_market

QUERY, TERM = "select week, sum(clicks) from performance group by week", "cheap red running shoes"


def list_commands(files: list[Path]) -> list[tuple[list, dict]]:
    """Each command's arguments, and the keyword arguments of its method."""
    return [
        (["load", *files], {}),
        (["build"], {}),
        (["status"], {}),
        (["describe", "forecast"], {"table": "forecast"}),
        (["sql", QUERY], {"query": QUERY}),
        (["evaluate"], {}),
        (["predict", TERM], {"terms": TERM}),
        (["recommend"], {}),
        (["backtest"], {}),
        (["check"], {}),
        (["report"], {}),
        (["replay", "--episodes", 1000], {"episodes": 1000}),
        (["bid", "--clicks", 2, "--impressions", 100], {"clicks": 2, "impressions": 100}),
        (["schedule"], {}),
    ]


def measure_methods(directory: Path, files: list[Path]) -> dict[str, float]:
    """Time each method that these files allow: a replay, for one, needs bids or costs."""
    warehouse, seconds = ctrwh.open(directory), {}
    for (name, *_), options in list_commands(files):
        try:
            with redirect_stderr(io.StringIO()):
                seconds[name] = measure_seconds(getattr(warehouse, name), *(files if name == "load" else []), **options)
        except CtrwhError as error:
            print(f"Not timed: {name}. {error}")
    return seconds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*", type=Path, help="default: a synthetic market")
    parser.add_argument("--terms", type=int, default=2000, help="of the synthetic market (default: 2000)")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        directory = Path(scratch)
        files = [file.resolve() for file in args.files] or [
            generate_market(directory / "market", args.terms).performance
        ]
        measure_methods(directory / "warm-up", [generate_market(directory / "tiny", 200, 3).performance])
        method_seconds = measure_methods(directory / "python", files)
        (directory / "cli").mkdir()
        commands = [command for command, _ in list_commands(files) if command[0] in method_seconds]
        costs = {command[0]: measure_command(CTRWH, *command, directory=directory / "cli") for command in commands}
    rows = [
        (name, round(cost.seconds, 2), round(cost.gigabytes, 2), round(method_seconds[name], 2))
        for name, cost in costs.items()
    ]
    print_table(["command", "seconds", "GB", "seconds in Python"], rows, None if args.files else "Synthetic market")


if __name__ == "__main__":
    main()
