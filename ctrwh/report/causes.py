"""The causes of a change in cost, CPA or CTR, in words."""

from ctrwh.report.data import ReportData, Row

MAIN_CAUSE_SHARE = 0.5  # Of the change, for one cause to be named alone.
CAUSE_NAMES = {
    "clicks": "Clicks on the same terms",
    "cpc": "CPC of the same terms",
    "conversion_rate": "Conv. rate of the same terms",
    "rate": "CTR of the same terms",
    "mix": "Mix of those terms",
    "position": "Their positions",
    "gained_terms": "Newly clicked terms",
    "lost_terms": "Terms no longer clicked",
    "came": "Newly shown terms",
    "went": "Terms no longer shown",
    "hidden": "Unnamed search terms",
}
# What to say of a cause that lowered the measure, and of one that raised it.
CAUSE_CLAUSES = {
    "clicks": ("the same terms got fewer clicks", "the same terms got more clicks"),
    "cpc": ("clicks on the same terms cost less", "clicks on the same terms cost more"),
    "conversion_rate": ("the same terms converted more often", "the same terms converted less often"),
    "rate": ("the same terms were clicked less often", "the same terms were clicked more often"),
    "position": ("ads were shown in lower positions", "ads were shown in higher positions"),
    "hidden": ("of search terms that the platform does not name",) * 2,
}
MIX_CLAUSES = {
    "cost": ("fewer terms drew spend", "spend went to new terms"),
    "cpa": ("traffic moved to terms with a lower CPA", "traffic moved to terms with a higher CPA"),
    "ctr": ("traffic moved to terms with a lower CTR", "traffic moved to terms with a higher CTR"),
}


def read_causes(data: ReportData, measure: str) -> list[Row]:
    """Return the rows of the split of `measure`, which is cost, cpa or ctr."""
    return data.read_rows(f"reporting.{measure}_change") if data.selection.previous else []


def describe_main_cause(data: ReportData, measure: str) -> str:
    """Return ", mainly because ..." for the change in `measure`, or "" if no cause makes most of it.

    Rare terms come and go in every period, with large effects that cancel. So they count as one cause with the mix.
    """
    effects: dict[str, float] = {}
    for row in read_causes(data, measure):
        cause = row["cause"] if row["cause"] in CAUSE_CLAUSES else "mix"
        effects[cause] = effects.get(cause, 0) + row["effect"]
    if not (change := sum(effects.values())):
        return ""
    cause = max(effects, key=lambda name: effects[name] / change)
    if effects[cause] / change < MAIN_CAUSE_SHARE:
        return ""
    return f", mainly because {CAUSE_CLAUSES.get(cause, MIX_CLAUSES[measure])[change > 0]}"
