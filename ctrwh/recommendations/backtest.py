"""Each past week's recommendations, from the rows before it, scored on that week beside the usual rules."""

from dataclasses import dataclass

import polars as pl

from ctrwh.estimation.conversions import estimate_conversions
from ctrwh.execution.session import Relation, Session
from ctrwh.recommendations.recomputation import create_resolver

STEPS = "recommendations/steps/backtest_"


@dataclass(frozen=True)
class RecommendationBacktest:
    rules: pl.DataFrame  # rule, flagged_cost, flagged_conversions and saving. Empty if no week could be scored.
    week_count: int
    target_cpa: float | None  # With neither target, each week's was the advertiser's CPA until then.
    target_roas: float | None


def backtest_recommendations(session: Session, *, week_count: int | None = None) -> RecommendationBacktest:
    """Score the last `week_count` weeks, or with None every week that has three before it."""
    settings = session.settings.recommend
    targets = settings.target_cpa or None, settings.target_roas or None
    rows = session.materialize(session.bind_model("recommend.tracked_rows"))
    traffic = session.run_step(STEPS + "traffic", rows=rows)
    weeks = [week for (week,) in session.fetch_rows(session.bind_step(STEPS + "weeks", traffic=traffic))]
    weeks = weeks[-week_count:] if week_count else weeks
    if not weeks:
        return RecommendationBacktest(pl.DataFrame(), 0, *targets)
    estimates = estimate_conversions(session, weeks)
    cuts: Relation | None = None
    for week in weeks:
        overrides = {
            "recommend.tracked_rows": session.bind_step(STEPS + "rows", rows=rows, week=week),
            "recommend.targets": session.bind_step(STEPS + "targets", traffic=traffic, week=week),
            "conversion_estimates": session.bind_step(STEPS + "estimates", estimates=estimates, week=week),
        }
        resolver = create_resolver(session)
        for name, relation in overrides.items():
            resolver.replace_table(name, relation)
        recommendations = resolver.materialize_table("recommendations")
        week_cuts = session.bind_step(STEPS + "cuts", traffic=traffic, recommendations=recommendations, week=week)
        cuts = session.append_rows(cuts, week_cuts)
    savings = session.bind_step(STEPS + "savings", traffic=traffic, cuts=cuts, first_week=weeks[0])
    return RecommendationBacktest(session.fetch_frame(savings), len(weeks), *targets)
