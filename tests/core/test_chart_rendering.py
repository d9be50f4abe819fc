from xml.etree import ElementTree

from hypothesis import given
from hypothesis import strategies as st

from ctrwh.core.charts import PLOT_HEIGHT, PLOT_WIDTH, Axis, Chart, Series, create_linear_axis, render_figure


def parse_figure(chart, title="Title"):
    return ElementTree.fromstring(render_figure([chart], title, [title]))


@given(st.lists(st.floats(-1e12, 1e12).map(lambda value: round(value, 6)), min_size=1))
def test_linear_axis_contains_its_values_and_has_distinct_labels(values):
    axis = create_linear_axis(values)
    assert all(0 <= axis.to_percent(value) <= 100 for value in values)
    assert 2 <= len({label for _, label in axis.ticks}) == len(axis.ticks) <= 7


@given(st.text())
def test_any_text_gives_well_formed_svg(text):
    axis = Axis(0, 1, [(0, text)], text)
    chart = Chart(text, axis, axis, [Series([(0, 1)], text, labels=[text])], tooltips=[(0, text)])
    tags = {element.tag.partition("}")[2] for element in parse_figure(chart, text).iter()}
    assert tags <= {"svg", "path", "text", "rect", "title"}


def test_line_has_gap_at_missing_value_and_error_bar_has_its_ends():
    series = Series([(0, 0), (1, 4), (2, None), (4, 2)], error_bars=[((0, 2), (4, 2))])
    figure = parse_figure(Chart("", Axis(0, 4), Axis(0, 4), [series]))
    error_bar, line = (path.get("d") for path in figure.findall(".//{*}path"))
    assert error_bar == f"M0 {PLOT_HEIGHT // 2}L{PLOT_WIDTH} {PLOT_HEIGHT // 2}h0"
    assert line == f"M0 {PLOT_HEIGHT}L{PLOT_WIDTH // 4} 0h0M{PLOT_WIDTH} {PLOT_HEIGHT // 2}h0"
