"""Results on standard output, for a person to read."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from typing import Any

from ctrwh.core.text import sanitize_text


def print_line(text: str = "") -> None:
    print(sanitize_text(text), flush=True)


def print_table(columns: Sequence[str], rows: Iterable[Sequence[Any]], title: str | None = None) -> None:
    """Print `rows` as a table. Text wraps to the terminal's width, and numbers are never truncated."""
    from rich import box
    from rich.cells import cell_len
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    rows = list(rows)
    cells_by_column = [_format_column(name, [row[index] for row in rows]) for index, name in enumerate(columns)]
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, collapse_padding=True)
    min_table_width = 0
    for index, name in enumerate(columns):
        texts = [sanitize_text(name), *cells_by_column[index]]
        word_width = max((cell_len(word) for text in texts for word in text.split()), default=1)
        is_numeric = any(_is_number(row[index]) for row in rows)
        min_width = word_width if is_numeric else min(max(word_width, min(20, max(map(cell_len, texts)))), 40)
        table.add_column(
            Text(texts[0]), justify="right" if is_numeric else "left", min_width=min_width, overflow="fold"
        )
        min_table_width += min_width + 2
    for cells in zip(*cells_by_column, strict=True):
        table.add_row(*map(Text, cells))
    if title:
        print_line(title)
    console = Console()
    console.width = max(console.width if console.is_terminal else 160, min_table_width)
    with console.capture() as capture:
        console.print(table, crop=False)
    print("\n".join(line.rstrip() for line in capture.get().splitlines()), flush=True)


def _format_column(name: str, values: list[Any]) -> list[str]:
    """Format `values` with as many decimals as any of them needs, up to six."""
    floats = [value for value in values if isinstance(value, float) and math.isfinite(value)]
    max_decimals = 2 if any(abs(value) >= 1e4 for value in floats) else 6
    decimals = max((len(f"{value:.{max_decimals}f}".rstrip("0").partition(".")[2]) for value in floats), default=0)
    grouping = "" if name.endswith(("_id", "year", "seed")) else ","

    def format_cell(value: Any) -> str:
        if value is None or isinstance(value, bool):
            return {None: "", True: "true", False: "false"}[value]
        if isinstance(value, float):
            is_in_range = value == 0 or 10.0**-max_decimals <= abs(value) < 1e15
            return f"{value:,.{decimals}f}" if is_in_range else f"{value:.3g}"
        return format(value, grouping) if _is_number(value) else sanitize_text(str(value))

    return [format_cell(value) for value in values]


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float | Decimal) and not isinstance(value, bool)
