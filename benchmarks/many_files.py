"""`ctrwh load` on more and more synthetic one-row files for one day, to show how its time scales."""

import argparse
import tempfile
from pathlib import Path

from processes import CTRWH, measure_command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("counts", nargs="*", type=int, default=[5, 50, 1000], help="numbers of files")
    args = parser.parse_args()
    for label, is_same_campaign in (("each replaces the last", True), ("each is another campaign", False)):
        for file_count in args.counts:
            with tempfile.TemporaryDirectory() as directory:
                for index in range(file_count):
                    row = f"2026-02-02,campaign {0 if is_same_campaign else index},boots,{100 + index},1"
                    Path(directory, f"{index:06}.csv").write_text(f"date,campaign,term,impressions,clicks\n{row}\n")
                cost = measure_command(CTRWH, "-C", directory, "load", Path(directory, "*.csv"))
            print(f"{file_count:,} files, {label}: {cost}, {1000 * cost.cpu_seconds / file_count:.0f} ms of CPU a file")


if __name__ == "__main__":
    main()
