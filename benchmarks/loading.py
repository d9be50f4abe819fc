"""`ctrwh load` beside DuckDB's own typed COPY to Parquet, on one large synthetic CSV.

The COPY is told every column's type and only converts. The load also fingerprints the file, checks each cell, cleans
and hashes each term, sums what it wrote and waits for the disk. Times are of whole processes.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import duckdb
from processes import CTRWH, measure_command

import ctrwh

TYPES = {
    "date": "date",
    **dict.fromkeys(["term", "match_type", "campaign", "ad_group"], "varchar"),
    **dict.fromkeys(["impressions", "clicks"], "bigint"),
    "cost": "double",
}
BYTES_PER_ROW = 70.8
UNIFORM_MACRO = "create macro uniform(i, salt) as cast(hash(i, salt) % 1000003 as double) / 1000003"
ROWS_QUERY = """
select
    date '2026-01-05' + cast(i * 91 // $rows as int) as date,
    ['red', 'cheap', 'best', 'used', 'small', 'kids', 'winter'][1 + n % 7] || ' '
    || ['trail shoes', 'rain jacket', 'phone case', 'desk lamp', 'car insurance'][1 + n % 5] || ' '
    || lower(hex(n)) as term,
    ['exact', 'phrase', 'broad'][1 + i % 3] as match_type,
    'Campaign ' || n % 40 as campaign,
    'Group ' || n % 900 as ad_group,
    impressions,
    cast(floor(impressions * 0.04 + uniform(i, 3)) as bigint) as clicks,
    round(clicks * (0.2 + uniform(i, 4)), 2) as cost
from (
    select
        i,
        cast(5400000 * uniform(i, 1) ** 2 as bigint) as n,
        cast(1 / (uniform(i, 2) + 1e-4) as bigint) as impressions
    from range($rows) as numbers (i)
)"""


def write_csv(path: Path, row_count: int) -> None:
    duckdb.execute(f"set enable_progress_bar = false; {UNIFORM_MACRO}")
    duckdb.execute(f"copy ({ROWS_QUERY}) to '{path}' (use_tmp_file true)", {"rows": row_count})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gb", type=float, default=5, help="size of the CSV (default: 5)")
    parser.add_argument("--directory", type=Path, help="keep the CSV here for the next run")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory(dir=args.directory) as name:
        scratch, row_count = Path(name), int(args.gb * 1e9 / BYTES_PER_ROW)
        csv_path, parquet_path = (args.directory or scratch) / f"daily-{row_count}.csv", scratch / "copy.parquet"
        if not csv_path.exists():
            write_csv(csv_path, row_count)
        print(f"Synthetic CSV: {csv_path.stat().st_size / 1e9:.1f} GB, {row_count:,} rows.")

        typed = f"read_csv('{csv_path}', header = true, auto_detect = false, columns = {TYPES})"
        statement = f"set preserve_insertion_order = false; copy (from {typed}) to '{parquet_path}'"
        script = f"import duckdb; duckdb.execute({statement!r})"
        copy = measure_command(sys.executable, "-c", script)
        load = measure_command(CTRWH, "-C", scratch / "project", "load", csv_path)

        (loaded,) = ctrwh.open(scratch / "project").project.read_store().loads
        sums = duckdb.execute(f"select count(*), sum(impressions), sum(clicks) from '{parquet_path}'").fetchall()
        if sums != [(loaded.row_count, loaded.impressions, loaded.clicks)]:
            raise SystemExit("The two disagree on the file's totals.")
        print(f"DuckDB's COPY: {copy}\nctrwh load: {load}, {load.seconds / copy.seconds:.2f} times as long")


if __name__ == "__main__":
    main()
