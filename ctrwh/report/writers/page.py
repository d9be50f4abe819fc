"""The HTML page, from the templates."""

from collections.abc import Sequence
from functools import cache
from typing import Any

import jinja2

from ctrwh.core import charts, formatting
from ctrwh.core.version import VERSION
from ctrwh.report.contents import Contents

MAX_PAGE_ROWS = 50  # Of one table.


def render_page(contents: Contents, warnings: Sequence[str]) -> str:
    """Return the page. `warnings` describe the whole warehouse, so only the section on checks shows them."""
    return render_template("report.html", **vars(contents), warnings=warnings if "data" in contents.appendices else ())


def render_template(name: str, **values: Any) -> str:
    return _create_environment().get_template(name).render(values)


@cache
def _create_environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader("ctrwh.report"), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals |= {"charts": charts, "formatting": formatting, "max_rows": MAX_PAGE_ROWS, "version": VERSION}
    environment.filters["class_name"] = lambda value: type(value).__name__
    return environment
