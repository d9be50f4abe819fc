"""The one chart renderer: line charts and scatter plots as SVG, with no script and no dependency.

Labels are positioned in percent and marks are drawn in a nested viewBox. So `render_plot` stretches to any box on a
page while its text keeps its size, and `render_figure` lays the same plots out in a standalone file.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from html import escape
from itertools import groupby
from textwrap import wrap
from typing import Literal

from ctrwh.core.formatting import format_compact
from ctrwh.core.text import sanitize_text

type Point = tuple[float, float | None]  # A line has a gap where y is None.

TEXT_COLOR, MUTED_COLOR, GRID_COLOR = "#1f2933", "#616e7c", "#e4e7eb"
# Okabe and Ito's colors, which stay distinct under color blindness, and two more.
PALETTE = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#7a5195", "#8c6d31")
PLOT_WIDTH, PLOT_HEIGHT, PANEL_WIDTH, MARGIN, LINE_HEIGHT, CHARACTER_WIDTH = 340, 240, 420, 20, 17, 6.4


@dataclass(frozen=True)
class Series:
    points: Sequence[Point]
    name: str = ""  # In the legend, unless empty.
    style: Literal["line", "dashed", "dots"] = "line"
    color_index: int = 0  # Past the end of PALETTE, colors repeat and lines are dashed.
    labels: Sequence[str] = ()  # Text beside each point.
    error_bars: Sequence[tuple[Point, Point]] = ()  # The two ends of each bar.


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    ticks: Sequence[tuple[float, str]] = ()
    title: str = ""
    is_logarithmic: bool = False

    def to_percent(self, value: float) -> float:
        """Return the position of `value`, from 0 at `low` to 100 at `high`."""
        scale: Callable[[float], float] = math.log if self.is_logarithmic else float
        extent = scale(self.high) - scale(self.low)
        return round(100 * (scale(value) - scale(self.low)) / extent, 2) if extent else 50


@dataclass(frozen=True)
class Chart:
    title: str
    x: Axis
    y: Axis
    series: Sequence[Series]
    band: Sequence[tuple[float, float, float]] = ()  # A shaded range: x, low and high.
    tooltips: Sequence[tuple[float, str]] = ()  # The text shown while the pointer is near x.


def create_linear_axis(
    values: Sequence[float], title: str = "", format_tick: Callable[[float], str] = format_compact
) -> Axis:
    """Return an axis that contains `values`, with ticks at round numbers."""
    low, high = min(values), max(values)
    if math.isclose(low, high, rel_tol=5e-3):
        low, high = min(low, 0), max(high, 0) or 1
    min_step = (high - low) / 4
    magnitude = 10 ** math.floor(math.log10(min_step))
    step = next(factor * magnitude for factor in (1, 2, 5, 10) if factor * magnitude >= min_step)
    ticks = [index * step for index in range(math.floor(low / step), math.ceil(high / step) + 1)]
    return Axis(ticks[0], ticks[-1], [(tick, format_tick(tick)) for tick in ticks], title)


def create_log_axis(values: Sequence[float], title: str = "") -> Axis:
    """Return an axis that contains the positive `values`, with ticks at powers of ten."""
    first = math.floor(math.log10(min(values)))
    last = max(math.ceil(math.log10(max(values))), first + 1)
    ticks = [(10**exponent, format_compact(10**exponent)) for exponent in range(first, last + 1)]
    return Axis(10**first, 10**last, ticks, title, is_logarithmic=True)


def render_plot(chart: Chart, left: float = 0, top: float = 0) -> str:
    """Return the plot area of `chart` as an <svg> element at (`left`, `top`). Tick labels overflow it."""
    marks = [
        f'<path class="grid" d="M{_format_point(chart, chart.x.low, tick)}H{PLOT_WIDTH}" stroke="{GRID_COLOR}"/>'
        for tick, _ in chart.y.ticks
    ]
    if chart.band:
        outline = [(x, high) for x, _, high in chart.band] + [(x, low) for x, low, _ in reversed(chart.band)]
        path = "L".join(_format_point(chart, x, y) for x, y in outline)
        marks.append(f'<path class="band" d="M{path}z" fill="{MUTED_COLOR}" opacity=".16"/>')
    x_axis, y_axis = chart.x, chart.y
    zero_lines: list[tuple[Point, Point]] = []
    zero_lines += [((0, y_axis.low), (0, y_axis.high))] * (x_axis.low < 0 < x_axis.high)
    zero_lines += [((x_axis.low, 0), (x_axis.high, 0))] * (y_axis.low < 0 < y_axis.high)
    marks += _render_segments(chart, zero_lines, MUTED_COLOR)
    for series in chart.series:
        marks += _render_segments(chart, series.error_bars, PALETTE[series.color_index % len(PALETTE)])
        marks.append(f'<path d="{_build_path(chart, series)}" {_build_stroke(series)}/>')
    return (
        f'<svg class="plot" x="{left}" y="{top}" width="{PLOT_WIDTH}" height="{PLOT_HEIGHT}" overflow="visible"'
        f' font-size="11" fill="{MUTED_COLOR}" role="img" aria-label="{_escape_text(chart.title)}">'
        f'<svg viewBox="0 0 {PLOT_WIDTH} {PLOT_HEIGHT}" preserveAspectRatio="none" overflow="visible" fill="none">'
        f"{''.join(marks)}</svg>{''.join(_render_labels(chart))}</svg>"
    )


def render_legend_key(series: Series, left: float = 0, top: float = 0) -> str:
    """Return a sample of the stroke of `series`, as an <svg> element of 20 by 10 pixels."""
    path = "M10 5h0" if series.style == "dots" else "M1 5H19"
    return f'<svg x="{left}" y="{top}" width="20" height="10"><path d="{path}" {_build_stroke(series)}/></svg>'


def list_legend_series(charts: Sequence[Chart]) -> list[Series]:
    """Return the first series of each name in `charts`."""
    series_by_name: dict[str, Series] = {}
    for series in (series for chart in charts for series in chart.series if series.name):
        series_by_name.setdefault(series.name, series)
    return list(series_by_name.values())


def render_figure(charts: Sequence[Chart], title: str, notes: Sequence[str] = ()) -> str:
    """Return a standalone SVG document: `title`, `notes`, the `charts` side by side, and one legend."""
    width = PANEL_WIDTH * len(charts) + MARGIN
    elements = [_render_text(title, MARGIN, 30, f'font-size="15" font-weight="bold" fill="{TEXT_COLOR}"')]
    top = 36
    for line in (line for note in notes for line in wrap(note, int((width - 2 * MARGIN) / CHARACTER_WIDTH))):
        top += LINE_HEIGHT
        elements.append(_render_text(line, MARGIN, top))
    for index, chart in enumerate(charts):
        left = MARGIN + index * PANEL_WIDTH
        elements += [
            _render_text(chart.title, left, top + 30, f'font-weight="bold" fill="{TEXT_COLOR}"'),
            _render_text(chart.y.title, left, top + 46),
            render_plot(chart, left + 45, top + 62),
            _render_text(chart.x.title, left + 45 + PLOT_WIDTH / 2, top + PLOT_HEIGHT + 98, 'text-anchor="middle"'),
        ]
    left, top = MARGIN, top + PLOT_HEIGHT + 124
    for series in list_legend_series(charts):
        entry_width = 42 + math.ceil(CHARACTER_WIDTH * len(series.name))
        if left > MARGIN and left + entry_width > width:
            left, top = MARGIN, top + LINE_HEIGHT
        elements += [render_legend_key(series, left, top - 9), _render_text(series.name, left + 25, top)]
        left += entry_width
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{top + MARGIN}" font-size="12"'
        f' viewBox="0 0 {width} {top + MARGIN}" font-family="Helvetica, Arial, sans-serif" fill="{MUTED_COLOR}">'
        f'<rect width="100%" height="100%" fill="white"/>{"".join(elements)}</svg>\n'
    )


def _render_labels(chart: Chart) -> list[str]:
    """Return the tick labels, point labels and tooltip areas of `chart`, positioned in percent."""

    def render_label(text: str, x: float, y: float, attributes: str) -> str:
        return _render_text(text, f"{chart.x.to_percent(x):g}%", f"{100 - chart.y.to_percent(y):.4g}%", attributes)

    elements = [render_label(text, chart.x.low, y, 'dx="-6" dy="4" text-anchor="end"') for y, text in chart.y.ticks]
    for x, text in chart.x.ticks:
        anchor = {0.0: "start", 100.0: "end"}.get(chart.x.to_percent(x), "middle") if len(text) > 4 else "middle"
        elements.append(render_label(text, x, chart.y.low, f'dy="17" text-anchor="{anchor}"'))
    for series in chart.series:
        for (x, value), text in zip(series.points, series.labels, strict=False):
            offset = 'dx="-7" text-anchor="end"' if chart.x.to_percent(x) > 75 else 'dx="7"'
            elements += [] if value is None else [render_label(text, x, value, f'dy="4" {offset}')]
    for x, text in chart.tooltips:
        width = 100 / len(chart.tooltips)
        elements.append(
            f'<rect x="{chart.x.to_percent(x) - width / 2:.4g}%" width="{width:.4g}%" height="100%" opacity="0">'
            f"<title>{_escape_text(text)}</title></rect>"
        )
    return elements


def _render_segments(chart: Chart, segments: Sequence[tuple[Point, Point]], color: str) -> list[str]:
    path = "".join(_build_path(chart, Series(ends)) for ends in segments)
    return [f'<path d="{path}" stroke="{color}" opacity=".6"/>'] if path else []


def _build_path(chart: Chart, series: Series) -> str:
    """Return the path data of `series`. A zero-length segment with round caps draws a dot."""
    if series.style == "dots":
        return "".join(dict.fromkeys(f"M{_format_point(chart, x, y)}h0" for x, y in series.points if y is not None))
    runs = groupby(series.points, key=lambda point: point[1] is None)
    return "".join(
        "M" + "L".join(_format_point(chart, x, y) for x, y in run if y is not None) + "h0"
        for is_gap, run in runs
        if not is_gap
    )


def _build_stroke(series: Series) -> str:
    cycle, color_index = divmod(series.color_index, len(PALETTE))
    dashes = f' stroke-dasharray="{3 * max(cycle, 1)} 5"' if cycle or series.style == "dashed" else ""
    width = 'stroke-width="6"' if series.style == "dots" else f'stroke-width="2"{dashes}'
    return (
        f'class="color{color_index}" stroke="{PALETTE[color_index]}" {width}'
        ' stroke-linecap="round" stroke-linejoin="round"'
    )


def _format_point(chart: Chart, x: float, y: float) -> str:
    return f"{PLOT_WIDTH * chart.x.to_percent(x) / 100:.4g} {PLOT_HEIGHT * (1 - chart.y.to_percent(y) / 100):.4g}"


def _render_text(text: str, x: float | str, y: float | str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{_escape_text(text)}</text>' if text else ""


def _escape_text(text: str) -> str:
    return escape(sanitize_text(text, single_line=True))
