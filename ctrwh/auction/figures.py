"""A replay's charts, and its display in a notebook."""

from html import escape
from itertools import groupby

from ctrwh.auction.presentation import build_decision_table, choose_highlighted_settings, describe_run, describe_verdict
from ctrwh.auction.results import Record, ReplaySummary, get_setting
from ctrwh.core.charts import PALETTE, Chart, Point, Series, create_linear_axis, render_figure
from ctrwh.core.formatting import format_count
from ctrwh.core.text import sanitize_text
from ctrwh.execution.session import Session

MAX_WINDOW = 400  # The paper's moving average, for 5,000 episodes. A shorter replay gets a tenth of its episodes.
CURVE_POINT_COUNT = 200


def build_tradeoff_chart(summary: ReplaySummary) -> Chart:
    """Return every setting's revenue against its efficiency, as changes from plain GSP.

    They are the equilibrium figures, or the fixed-bid ones for a replay that was stored without those.
    """
    prefix, basis = ("equilibrium_", "in equilibrium") if summary.verdicts else ("", "with fixed bids")
    measures = f"{prefix}efficiency", f"expected_{prefix}revenue"
    baseline, highlighted = summary.settings[0], choose_highlighted_settings(summary)

    def get_point(setting: Record) -> tuple[float, float]:
        return 100 * (setting[f"{prefix}efficiency_lift"] or 0), 100 * (setting[f"{prefix}revenue_lift"] or 0)

    def build_error_bars(setting: Record) -> list[tuple[Point, Point]]:
        if not all(baseline[measure] and setting[f"{measure}_diff_high"] is not None for measure in measures):
            return []
        x, y = get_point(setting)
        dx, dy = (100 * (setting[f"{name}_diff_high"] - setting[f"{name}_diff"]) / baseline[name] for name in measures)
        return [((x - dx, y), (x + dx, y)), ((x, y - dy), (x, y + dy))]

    other_points = [get_point(setting) for setting in summary.settings if setting not in highlighted]
    series = [Series(other_points, "other settings", "dots", len(PALETTE) - 1)] if other_points else []
    series += [
        Series([get_point(setting)], setting["label"], "dots", index, error_bars=build_error_bars(setting))
        for index, setting in enumerate(highlighted)
    ]
    points = [point for dots in series for points in (dots.points, *dots.error_bars) for point in points]
    efficiencies, revenues = [x for x, _ in points], [y or 0 for _, y in points]
    return Chart(
        f"Revenue against efficiency, {basis}",
        create_linear_axis(efficiencies, "Efficiency, change from plain GSP", _format_percent_tick),
        create_linear_axis(revenues, "Revenue, change from plain GSP", _format_percent_tick),
        series,
    )


def build_episode_charts(session: Session, summary: ReplaySummary) -> list[Chart]:
    """Return the paper's figures 1 and 2: moving averages of revenue and of efficiency, with fixed bids."""
    episode_count = summary.run["episodes"]
    window, stride = max(min(MAX_WINDOW, episode_count // 10), 1), max(episode_count // CURVE_POINT_COUNT, 1)
    step = session.bind_step(
        "auction/steps/moving_averages",
        run_id=summary.run["run_id"],
        window_size=window,
        stride=stride,
        is_expected=summary.run["start"] == "logged",
    )
    curves = {setting: list(points) for setting, points in groupby(session.fetch_records(step), get_setting)}
    charts = []
    for measure in ("revenue", "efficiency"):
        series = [
            Series(
                [(row["episode"], row[measure]) for row in curves[get_setting(setting)]],
                setting["label"],
                "line",
                index,
            )
            for index, setting in enumerate(choose_highlighted_settings(summary))
        ]
        values = [value for line in series for _, value in line.points if value is not None]
        x_axis = create_linear_axis([0, episode_count], "Episode")
        y_axis = create_linear_axis(values, f"Moving average over {format_count(window, 'episode')}")
        charts.append(Chart(f"{measure.title()} per episode, with fixed bids", x_axis, y_axis, series))
    return charts


def render_replay_figure(session: Session, summary: ReplaySummary) -> str:
    """Return a standalone SVG document with all of a replay's charts."""
    title = f"Revenue and efficiency with {format_count(summary.run['slots'], 'slot')}"
    notes = [*describe_run(summary.run), *describe_verdict(summary), *summary.run["caveats"].splitlines()]
    return render_figure([build_tradeoff_chart(summary), *build_episode_charts(session, summary)], title, notes)


def render_replay_html(summary: ReplaySummary) -> str:
    def render_elements(tag: str, contents: list) -> str:
        texts = (f"{content:,.12g}" if isinstance(content, float) else content for content in contents)
        return "".join(f"<{tag}>{escape(sanitize_text(text))}</{tag}>" for text in texts)

    headings, rows = build_decision_table(summary)
    body = "".join(f"<tr>{render_elements('td', row)}</tr>" for row in rows)
    return (
        f"<div>{render_elements('p', describe_run(summary.run) + describe_verdict(summary))}"
        f"<table><thead><tr>{render_elements('th', headings)}</tr></thead><tbody>{body}</tbody></table>"
        f"{render_figure([build_tradeoff_chart(summary)], f'Replay {summary.run["run_id"]}')}"
        f"<ul>{render_elements('li', summary.run['caveats'].splitlines())}</ul></div>"
    )


def _format_percent_tick(percent: float) -> str:
    return f"{percent:+.3g}%".replace("-", "−") if percent else "0"
