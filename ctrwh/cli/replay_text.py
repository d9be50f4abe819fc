"""A replay's result in the terminal."""

from collections import defaultdict

from ctrwh.auction import Replay
from ctrwh.auction.presentation import (
    build_decision_table,
    choose_highlighted_settings,
    describe_run,
    describe_verdict,
    format_change,
    round_amounts,
)
from ctrwh.auction.results import Record, get_setting
from ctrwh.cli.terminal import print_line, print_table

PHASE_MEASURES = {
    "early revenue": "early_expected_revenue",
    "late revenue": "late_expected_revenue",
    "early efficiency": "early_efficiency",
    "late efficiency": "late_efficiency",
}
EQUILIBRIUM_COLUMNS = {
    "rank": "equilibrium_rank",
    "ad": "ad",
    "value": "bid",
    "estimate": "estimate",
    "bonus": "bonus",
    "equilibrium bid": "equilibrium_bid",
    "price": "equilibrium_price",
}


def print_replay(replay: Replay) -> None:
    for sentence in describe_run(replay.run):
        print_line(sentence)
    print_line(f"Position biases: {replay.run['position_bias']}.")
    title = "\nExpected per episode, and the change from plain GSP ± its 95% interval"
    print_table(*build_decision_table(replay.overview), title)

    baseline, *alternatives = settings = choose_highlighted_settings(replay.overview)
    if alternatives:
        rows = [
            [setting["label"], *(format_change(baseline, setting, measure) for measure in PHASE_MEASURES.values())]
            for setting in alternatives
        ]
        print_table(
            ["setting", *PHASE_MEASURES], rows, "\nThe first and the last tenth of the episodes, with fixed bids"
        )
        _print_gains_by_party(replay, alternatives)
    if replay.run["start"] == "cold":
        _print_theorem_revenues(settings)
    for search in replay.searches:
        _print_equilibria(replay, search, settings)
    for paragraph in (describe_verdict(replay.overview), replay.run["caveats"].splitlines()):
        for sentence in ["", *paragraph] if paragraph else []:
            print_line(sentence)


def _print_gains_by_party(replay: Replay, settings: list[Record]) -> None:
    """The seller's gain and the advertisers' add up to the gain in efficiency."""
    has_simulated_rivals = replay.run["simulated_rivals"]
    surpluses = replay.differences.filter(
        breakdown="advertiser" if has_simulated_rivals else "true rank", measure="surplus"
    )
    rows = []
    for setting in settings:
        gains = defaultdict(float, seller=setting["expected_revenue_diff"])
        for part, gain in surpluses.filter(**get_setting(setting)._asdict()).select("part", "diff").rows():
            owner = "simulated rivals" if part.startswith("simulated rival ") else "your ads"
            gains[owner if has_simulated_rivals else f"ads ranked {part}"] += gain
        rows.append([setting["label"], *gains.values()])
    ranking = "" if has_simulated_rivals else " (ads ranked by bid × clickability)"
    title = f"\nWho gains and who pays per episode, with fixed bids{ranking}"
    print_table(["setting", *gains], round_amounts(rows, digits=4), title)


def _print_theorem_revenues(settings: list[Record]) -> None:
    rows = [[row["label"], row["equilibrium_revenue"], row["equilibrium_revenue_without_bonus"]] for row in settings]
    title = "\nThe paper's theorem 3: equilibrium revenue per episode, taking the final estimates as true"
    print_table(["setting", "R(θ), with the bonus", "R(0), without"], round_amounts(rows, digits=5), title)


def _print_equilibria(replay: Replay, search: str, settings: list[Record]) -> None:
    for setting in settings:
        ads = replay.equilibria.filter(search=search, **get_setting(setting)._asdict())
        title = f"\nEquilibrium of {search!r} under {setting['label']}: revenue {ads['equilibrium_revenue'].sum():.6g}"
        print_table(list(EQUILIBRIUM_COLUMNS), ads.select(*EQUILIBRIUM_COLUMNS.values()).rows(), title)
