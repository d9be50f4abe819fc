"""Each cell's posterior rate, given the crossed effects: a pass up the tree and a pass down it."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

from ctrwh.estimation.regression import Design, Fits
from ctrwh.execution.session import Relation, Session

STEPS = "pooled/steps/credibility/"
NESTED_FACTORS = ("cell", "term", "level1", "level2", "level3", "level4")
ROOT_LEVEL = 5


@dataclass(frozen=True)
class Posteriors:
    cells: Relation
    nodes: dict[int, Relation]  # By level: 0 for the terms, and `ROOT_LEVEL` for the root.


def compute_posteriors(
    session: Session, cells: Relation, design: Design, fits: Fits, dates: Sequence[date]
) -> Posteriors:
    """Return the posteriors of `cells` as of each of `dates`, under the fit in force then."""
    fit_dates = {day: fits.get_fit_date(day) for day in dates}
    fits_in_force = session.import_rows(
        [
            {"as_of": day, "fit_date": fit_date}
            | {f"{factor}_variance": fits.components[fit_date][factor].variance for factor in NESTED_FACTORS}
            for day, fit_date in fit_dates.items()
        ]
    )
    fits_in_force = session.materialize(fits_in_force)
    priors = session.run_step(
        STEPS + "prior_rates",
        cells=cells,
        fits=fits_in_force,
        effects=fits.effects,
        term_words=design.term_words,
        word_levels=design.word_levels,
        context_levels=design.context_levels,
    )
    sums = session.run_step(STEPS + "node_sums", cells=priors, terms=design.terms, fits=fits_in_force)
    nodes = {ROOT_LEVEL + 1: session.bind_step(STEPS + "root_prior")}
    for level in range(ROOT_LEVEL, -1, -1):
        nodes[level] = session.run_step(
            STEPS + "node_posteriors", node_sums=sums, parents=nodes[level + 1], level=level
        )
    del nodes[ROOT_LEVEL + 1]
    return Posteriors(session.bind_step(STEPS + "cell_posteriors", cells=priors, terms=nodes[0]), nodes)
