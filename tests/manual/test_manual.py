"""The README and docs/ say what the product does."""

import re
import runpy
import shlex
import shutil
from pathlib import Path

import nbformat
import polars as pl
import pytest
from nbclient import NotebookClient

from ctrwh.cli import COMMANDS, parse_arguments

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text("utf-8") for path in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
}
REFERENCE = runpy.run_path(str(ROOT / "docs/reference.py"))


def find_code_blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", PAGES[page], re.MULTILINE | re.DOTALL)


def find_commands(page):
    lines = (
        line.removeprefix("$ ")
        for block in find_code_blocks(page, "(?:sh|console|bash)")
        for line in block.splitlines()
    )
    return [shlex.split(line, comments=True)[1:] for line in lines if re.match(r"ctrwh [^|&>\\]*$", line)]


@pytest.fixture
def export(demo, warehouse):
    """A small export, under the name that the examples use."""
    rows = demo.sql("select week, term, impressions, clicks, cost from performance where position = 1")
    rows.write_csv(warehouse.root / "search-terms.csv")


def test_the_settings_page_is_current():
    assert PAGES["docs/settings.md"] == REFERENCE["render_settings_page"](), "Run docs/reference.py."


def test_the_tables_page_is_current(demo, warehouse):
    shutil.copytree(demo.root, warehouse.root, symlinks=True, dirs_exist_ok=True)
    warehouse.build()
    assert PAGES["docs/tables.md"] == REFERENCE["render_tables_page"](warehouse), "Run docs/reference.py."


@pytest.mark.parametrize("page", sorted(PAGES))
def test_links_lead_somewhere_and_commands_parse(page):
    for target, _, anchor in (link.partition("#") for link in re.findall(r"\]\((?!http)([^)\s]+)\)", PAGES[page])):
        path = (ROOT / page).parent / target if target else ROOT / page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]
    for command in find_commands(page):
        assert parse_arguments(command).command in COMMANDS


def test_the_readme_lists_every_page_and_ci_runs_its_test_command():
    assert [page for page in PAGES if page.startswith("docs/") and f"({page})" not in PAGES["README.md"]] == []
    [command] = [
        line for block in find_code_blocks("README.md", "sh") for line in block.splitlines() if "pytest" in line
    ]
    assert command in (ROOT / ".ci/run").read_text("utf-8").splitlines()


@pytest.mark.usefixtures("export")
def test_the_readmes_commands_run(cli):
    assert find_commands("README.md")
    for command in find_commands("README.md"):
        assert cli(*command).code == 0, command


@pytest.mark.usefixtures("export", "cli")
def test_the_python_examples_run(warehouse):
    for page in ("README.md", "docs/python.md"):
        exec("\n".join(find_code_blocks(page, "python")), {})
    methods = [name for name in dir(type(warehouse)) if not name.startswith("_") and name != "project"]
    assert set(COMMANDS) <= set(methods)
    assert [name for name in methods if f"`{name}(" not in PAGES["docs/python.md"]] == []


@pytest.mark.usefixtures("export")
def test_the_python_example_shows_the_report_in_a_jupyter_kernel(warehouse):
    notebook = nbformat.v4.new_notebook(
        cells=[*map(nbformat.v4.new_code_cell, find_code_blocks("docs/python.md", "python"))]
    )
    notebook.cells.append(nbformat.v4.new_code_cell("warehouse"))
    NotebookClient(notebook, timeout=600, resources={"metadata": {"path": str(warehouse.root)}}).execute()
    pages = [
        output.data["text/html"]
        for cell in notebook.cells
        for output in cell.outputs
        if "text/html" in output.get("data", {})
    ]
    assert any("<iframe" in page and "Impressions" in page for page in pages)
    assert "term_weeks" in pages[-1]


def test_the_example_models_build_incrementally_and_pass_their_test(demo, warehouse, cli):
    for name, content in re.findall(
        r"^`(\S+)`:\n\n```\w+\n(.*?)^```", PAGES["docs/models.md"], re.MULTILINE | re.DOTALL
    ):
        (warehouse.root / name).parent.mkdir(exist_ok=True)
        (warehouse.root / name).write_text(content)
    rows = demo.sql("select week, term, impressions, clicks from performance where position = 1")
    last_week, tables = rows["week"].max(), ["campaign_weeks", "rolling_clicks"]
    warehouse.load(rows.filter(pl.col("week") < last_week))
    assert "incremental" not in cli("build", *tables, "--skip-checks").err
    warehouse.load(rows.filter(pl.col("week") == last_week))
    assert warehouse.build(tables, skip_checks=True).weeks == [last_week]
    assert warehouse.sql("from campaign_weeks").height == 6
    assert cli("test").out == "1 passed, 0 failed.\n"
    warehouse.build(["methods", "method_errors"], skip_checks=True)
    assert warehouse.sql("from method_errors join methods using (method) where name = 'shrunk_rate'").height
