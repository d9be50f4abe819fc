"""The package as others get it."""

import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.packaging
CHECKOUT = Path(__file__).parents[2]
OLD_PYTHON = "uv", "run", "--no-project", "--isolated", "--with", "duckdb==1.4.*", "python"


def run_command(*command, directory):
    return subprocess.run(command, cwd=directory, check=True, stdout=subprocess.PIPE, text=True).stdout


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_the_demo_runs_when_installed_elsewhere(tmp_path, origin):
    package = f"git+{CHECKOUT.as_uri()}"
    if origin == "wheel":
        run_command("uv", "build", "--out-dir", tmp_path, directory=CHECKOUT)
        package = next(tmp_path.glob("*.whl"))
    run_command("uv", "venv", "--no-project", "installed", directory=tmp_path)
    run_command("uv", "pip", "install", "--python", "installed", package, directory=tmp_path)
    out = run_command(tmp_path / "installed/bin/ctrwh", "demo", "--terms", "500", "--weeks", "4", directory=tmp_path)
    assert "synthetic" in out
    assert list((tmp_path / "ctrwh-demo/reports").rglob("*.html"))


def test_duckdb_1_4_reads_every_table(demo, tmp_path):
    script = (
        "import duckdb, sys; connection = duckdb.connect(sys.argv[1], read_only=True)\n"
        "for table in sys.argv[2:]: print(len(connection.execute(f'from {table}').fetchall()))"
    )
    listed = "select table_schema || '.' || table_name from information_schema.tables where table_catalog = 'warehouse'"
    tables = demo.sql(listed).to_series().to_list()
    assert {"main.forecast", "reporting.headline"} <= set(tables)
    counts = run_command(*OLD_PYTHON, "-c", script, demo.root / "warehouse.duckdb", *tables, directory=tmp_path).split()
    assert list(map(int, counts)) == [demo.sql(f"select count(*) from {table}").item() for table in tables]


WRITER_SCRIPT = """
import duckdb, os, sys
connection = duckdb.connect("warehouse.duckdb")
for line in sys.stdin:
    print(connection.execute(line).fetchall(), flush=True)
os._exit(0)  # As a crash would, this leaves the write-ahead log behind.
"""


@pytest.mark.parametrize("writes_before_publishing", [True, False])
def test_a_duckdb_1_4_writer_breaks_no_reader_and_keeps_its_copy(warehouse, writes_before_publishing):
    def publish_week(day):
        (path := warehouse.root / f"{day}.csv").write_text(f"week,term,impressions,clicks\n2026-03-{day:02},a,10,1\n")
        warehouse.load(path)
        warehouse.build("performance", skip_checks=True)

    def execute(sql):
        print(sql, file=writer.stdin, flush=True)
        assert writer.stdout.readline()

    def query_database(path, sql):
        script = (
            f"import duckdb; print(duckdb.connect({str(path)!r}, read_only=True).execute({sql!r}).fetchall()[0][0])"
        )
        return int(run_command(*OLD_PYTHON, "-c", script, directory=warehouse.root))

    publish_week(2)
    first_copy = (warehouse.root / "warehouse.duckdb").resolve()
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([*OLD_PYTHON, "-c", WRITER_SCRIPT], cwd=warehouse.root, **pipes) as writer:
        execute("create table mine as select 42" if writes_before_publishing else "select 1")
        publish_week(9)
        execute("create table if not exists mine as select 42")
        if not writes_before_publishing:
            assert not warehouse.build("performance", skip_checks=True).is_new
        assert query_database("warehouse.duckdb", "select count(*) from performance") == 2
    for day in (16, 23, 30):
        publish_week(day)
    assert query_database("warehouse.duckdb", "select count(*) from performance") == 5
    assert query_database(first_copy, "from mine") == 42
