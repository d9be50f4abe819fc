"""The sentences and the table that the terminal, the notebook and the report share."""

import math

from ctrwh.auction.results import Record, ReplaySummary
from ctrwh.core.formatting import format_count, format_number, format_percent, join_words

# The measures of replay_summary that a decision rests on, by their headings.
DECISION_MEASURES = {
    "equilibrium revenue": "expected_equilibrium_revenue",
    "efficiency": "equilibrium_efficiency",
    "fixed-bid revenue (upper bound)": "expected_revenue",
}
MAX_HIGHLIGHTED_SETTINGS = 8  # As many as a chart has colors.
OBJECTIVE_PHRASES = {"revenue": "The one that earns most at any efficiency", "efficiency": "The most efficient"}


def describe_run(run: Record) -> list[str]:
    """Return the size of a replay, its starting state, and the real traffic that it stands for."""
    counts = [format_count(run["searches"], "search", "searches")]
    counts += [format_count(run[f"{noun}s"], noun) for noun in ("ad", "slot", "episode", "replication")]
    sentences = [f"Replay {run['run_id']} of {run['market']}: {', '.join(counts)}."]
    if run["start"] == "cold":
        sentences.append(
            f"Cold start: each ad begins with {format_count(run['warmup'], 'impression')} and no other history. An"
            " episode runs each search once, and stands for no period of real traffic."
        )
    else:
        auctions = f"{_format_significant(run['episode_auctions'])} auctions"
        episode, horizon = auctions, f"{_format_significant(run['episode_auctions'] * run['episodes'])} auctions"
        if hours := run["episode_hours"]:
            episode = f"{_format_duration(hours)} of average traffic ({auctions})"
            horizon = _format_duration(hours * run["episodes"])
        sentence = f"Logged start: each ad begins with its own clicks and exposure. An episode stands for {episode}"
        logs = f"{_format_significant(run['logged_episodes'] * run['episode_auctions'])} auctions"
        if hours:
            logs = _format_duration(hours * run["logged_episodes"])
        sentences.append(f"{sentence}, so the replay covers {horizon}, after logs of {logs}.")
    if run["reserve"]:
        sentences.append(f"Plain GSP has a reserve of {run['reserve']:g}.")
    return sentences


def describe_verdict(summary: ReplaySummary) -> list[str]:
    """Return the recommendation and its qualifications. A replay of one setting, or with no verdict, has none."""
    if len(summary.settings) == 1 or not (best := summary.verdicts.get("balanced")):
        return []
    limit = f"loses at most {100 * summary.run['max_efficiency_loss']:g}% of efficiency (auction.max_efficiency_loss)"
    if best["is_plain_gsp"]:
        sentences = [f"Keep plain GSP: no other setting earns more in equilibrium and {limit}."]
    else:
        sentences = [f"The setting that earns most and {limit} is {_describe_setting(summary, best)}"]
        if best["is_within_noise"] is None:
            sentences.append("One replication of so few searches gives no intervals: raise --replications.")
        elif best["is_within_noise"]:
            sentences.append("That gain is within the noise of plain GSP, so the replay gives no reason to change.")
        if options := [f"--{name}" for name in ("c", "reserve", "squash") if best[f"is_{name}_at_edge"]]:
            sentences.append(
                f"It is at the edge of the values tried for {join_words(options)}: the optimum may lie beyond."
            )
    for objective, phrase in OBJECTIVE_PHRASES.items():
        verdict = summary.verdicts[objective]
        if verdict["label"] != best["label"] and not verdict["is_plain_gsp"] and not verdict["is_within_noise"]:
            sentences.append(f"{phrase} is {_describe_setting(summary, verdict)}")
    return sentences


def choose_highlighted_settings(summary: ReplaySummary) -> list[Record]:
    """Return the settings to show in detail: all if they are few, else plain GSP and the verdicts'."""
    if len(summary.settings) <= MAX_HIGHLIGHTED_SETTINGS:
        return summary.settings
    labels = {summary.settings[0]["label"], *(verdict["label"] for verdict in summary.verdicts.values())}
    return [setting for setting in summary.settings if setting["label"] in labels]


def build_decision_table(summary: ReplaySummary) -> tuple[list[str], list[list[str | float]]]:
    """Return the headings and rows of each setting's `DECISION_MEASURES` and their changes from plain GSP."""
    baseline = summary.settings[0]
    rows: list[list[str | float]] = [[setting["label"]] for setting in summary.settings]
    for row, setting in zip(rows, summary.settings, strict=True):
        for measure in DECISION_MEASURES.values():
            row += [setting[measure], "" if setting is baseline else format_change(baseline, setting, measure)]
    headings = ["setting", *(text for heading in DECISION_MEASURES for text in (heading, "change"))]
    return headings, round_amounts(rows, digits=5)


def format_change(baseline: Record, setting: Record, measure: str) -> str:
    """Return the paired difference in `measure` ± its interval, as a share of plain GSP's mean unless that is 0."""
    difference, high, mean = setting[f"{measure}_diff"], setting[f"{measure}_diff_high"], abs(baseline[measure])
    if not mean:
        return f"{difference:+.3g}" + ("" if high is None else f" ±{high - difference:.3g}")
    change = format_percent(difference / mean, 2, signed=True)
    if high is None:
        return change
    return f"{change} ±{math.ceil((high - difference) / mean * 1e4) / 100:.2f}"  # Rounded up, so as not to claim 0.


def round_amounts(rows: list[list[str | float]], digits: int) -> list[list[str | float]]:
    """Round every float in `rows` alike, to `digits` significant digits of the largest."""
    largest = max((abs(cell) for row in rows for cell in row if isinstance(cell, float)), default=0) or 1
    decimals = digits - 1 - math.floor(math.log10(largest))
    return [[round(cell, decimals) + 0.0 if isinstance(cell, float) else cell for cell in row] for row in rows]


def _describe_setting(summary: ReplaySummary, setting: Record) -> str:
    revenue, efficiency, fixed = (
        format_change(summary.settings[0], setting, name) for name in DECISION_MEASURES.values()
    )
    return f"{setting['label']}: equilibrium revenue {revenue}, efficiency {efficiency}, fixed-bid revenue {fixed}."


def _format_significant(value: float) -> str:
    return format_number(value) if value >= 100 else f"{value:.3g}"


def _format_duration(hours: float) -> str:
    return format_count(hours, "hour") if hours < 48 else format_count(hours / 24, "day")
