"""Write tables.md from the catalog, and settings.md from ctrwh/core/settings. Run it after changing either."""

import tempfile
from itertools import groupby
from pathlib import Path

import ctrwh
from ctrwh.core.settings import Settings, flatten_settings, format_toml_value, get_description
from ctrwh.pipeline.catalog import describe_catalog

GENERATED = "<!-- Written by docs/reference.py. -->\n"
TABLES = """# Tables

The public tables, in the default schema of `warehouse.duckdb`. `ctrwh describe TABLE` shows the same, with lineage.
Other schemas hold the models in between, which may change from one release to the next.
"""
SETTINGS = """# Settings

All are optional. Put them in `ctrwh.toml`, or override one for a command with `--set key=value`, or in Python with
`ctrwh.open(directory, {"key": value})`. An unknown key is an error. `ctrwh describe settings` shows the values
in force.

```toml
memory = "4GB"

[report]
brand = ["acme", "acme shop"]
```
"""


def render_tables_page(warehouse) -> str:
    tables = describe_catalog(warehouse.project, None).rows
    parts = [GENERATED + TABLES, " · ".join(f"[{name}](#{name})" for name, *_ in tables) + "\n"]
    names_by_table = {}
    for name, _, meaning in tables:
        columns = describe_catalog(warehouse.project, name, include_lineage=False).rows
        rows = [(f"`{column}`", kind.lower(), comment or "") for column, kind, comment, *_ in columns]
        table = render_table(("Column", "Type", "Meaning"), rows)
        first_name = names_by_table.setdefault(table, name)
        parts += [
            f"## {name}\n\n{meaning}\n",
            table if first_name == name else f"The columns are those of `{first_name}`.\n",
        ]
    return "\n".join(parts)


def render_settings_page() -> str:
    parts = [GENERATED + SETTINGS]
    declared = sorted(flatten_settings(Settings()).items(), key=lambda item: item[0].rpartition(".")[0])
    for section, members in groupby(declared, key=lambda item: item[0].rpartition(".")[0]):
        rows = [(f"`{key}`", f"`{format_toml_value(value)}`", get_description(key)) for key, value in members]
        parts += [f"## {section or 'General'}\n", render_table(("Setting", "Default", "Meaning"), rows)]
    return "\n".join(parts)


def render_table(header, rows) -> str:
    lines = [header, ["---"] * len(header), *([cell.replace("|", "\\|") for cell in row] for row in rows)]
    return "".join(f"| {' | '.join(line)} |\n" for line in lines)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as directory:
        warehouse = ctrwh.open(directory)
        warehouse.demo(terms=200, weeks=3)
        Path(__file__).with_name("tables.md").write_text(render_tables_page(warehouse), encoding="utf-8")
    Path(__file__).with_name("settings.md").write_text(render_settings_page(), encoding="utf-8")
