"""The cost of a `ctrwh run` with nothing new, by the size of the synthetic files that stay in inbox/."""

import argparse
import shutil
import tempfile
from pathlib import Path

from paper_scale import write_logs
from processes import CTRWH, get_median, measure_command


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--terms", type=int, nargs="+", default=[2_000, 100_000], help="one warehouse for each")
    parser.add_argument("--weeks", type=int, default=13, help="one file for each")
    args = parser.parse_args()
    idle_seconds = []
    for term_count in args.terms:
        with tempfile.TemporaryDirectory() as directory:
            root = Path(directory, "warehouse")
            (root / "inbox").mkdir(parents=True)
            paths = write_logs(Path(directory, "logs"), term_count, args.weeks)
            for path in [*paths, paths[0].with_name("hierarchy.parquet")]:
                shutil.copy(path, root / "inbox")
            measure_command(CTRWH, "-C", root, "run")
            idle_seconds.append(get_median([measure_command(CTRWH, "-C", root, "run") for _ in range(5)]).cpu_seconds)
            megabytes = sum(path.stat().st_size for path in (root / "inbox").iterdir()) / 1e6
        ratio = idle_seconds[-1] / idle_seconds[0]
        print(f"{megabytes:.1f} MB in inbox/: {idle_seconds[-1]:.2f} s of CPU, {ratio:.2f} times the first", flush=True)


if __name__ == "__main__":
    main()
