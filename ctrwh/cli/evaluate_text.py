"""The sentences of `ctrwh evaluate`. Each function takes one bucket's rows of `method_ranking`, in order of rank."""

from collections.abc import Mapping, Sequence
from typing import Any

type Row = Mapping[str, Any]
TIE_TOLERANCE = 1e-9  # `method_ranking` treats deviances this close as equal.
PAPER_METHODS = range(1, 11)


def format_significant(value: float, signed: bool = False) -> str:
    """Return `value` to three significant digits."""
    return format(float(f"{value:.3g}"), "+g" if signed else "g")


def describe_best_method(ranking: Sequence[Row]) -> str:
    best = ranking[0]
    is_reference = best["method"] == best["versus"]
    compared = ranking[1] if is_reference else best  # Of the pair compared, the one that is not the reference.
    runner_up = compared["method"] if is_reference else best["versus"]
    name, margin = f"method {best['method']} ({best['name']})", abs(compared["difference"])
    if margin < TIE_TOLERANCE:
        return f"{name}, level with method {runner_up}."
    summary = f"{name}, ahead of method {runner_up} by {format_significant(margin)}"
    if compared["difference_low"] is None:
        return f"{summary} in the one week scored, which may be chance."
    low, high = sorted((1 if is_reference else -1) * compared[end] for end in ("difference_low", "difference_high"))
    interval = f"({format_significant(low)} to {format_significant(high)})"
    return f"{summary} {interval}" + ("." if low > 0 else ", which may be chance.")


def describe_zero_baseline(ranking: Sequence[Row]) -> str:
    errors = {row["method"]: row["mean_error"] for row in ranking}
    beaten_count = sum(errors[0] < errors[method] for method in PAPER_METHODS)
    quantity = "all" if beaten_count == len(PAPER_METHODS) else f"{beaten_count} of the"
    outcome = f"beats {quantity} ten methods on it here" if beaten_count else "can win on it"
    return (
        "The paper's error alone misleads, because it rewards guessing low: "
        f"method 0, which always predicts zero clicks, {outcome}."
    )


def describe_paper_headline(ranking: Sequence[Row]) -> str:
    errors = {row["method"]: row["mean_error"] for row in ranking}

    def describe_change(baseline: float) -> str:
        change = errors[3] / baseline - 1 if baseline else 0
        return f"{abs(change):.1%} {'above' if change > 0 else 'below'}"

    return (
        f"Method 3's error is {describe_change(errors[1])} method 1's and {describe_change(errors[2])} method 2's."
        " The paper found 40% and 43% below, on all terms."
    )
