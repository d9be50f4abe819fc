"""Fitting the mixed model's crossed effects and variance components. The fits of many dates share each statement."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from typing import Self

import numpy as np
import pyarrow as pa

from ctrwh.estimation.optimizer import MixedModelFit, VarianceComponent, VarianceComponents
from ctrwh.execution.session import Relation, Session

STEPS = "pooled/steps/regression/"
SAMPLE_SIZE = 20_000  # Cells in a fit.
ROUND_COUNT = 5  # The variances are updated between rounds.
STEPS_PER_ROUND = 4
REFIT_GROWTH = 0.5  # The share by which history grows between fits.
MAX_REFIT_INTERVAL = timedelta(weeks=13)
REFIT_NEW_SHARE = 0.05  # Of a week's traffic.

# Each factor's variance on the log rate until the data says otherwise, and what varies.
FACTORS = {
    "word": (0.1, "words"),
    "prefix": (0.05, "words' first four letters"),
    "source": (0.1, "sources"),
    "advertiser": (0.05, "advertisers"),
    "campaign": (0.1, "campaigns"),
    "ad_group": (0.1, "ad groups within a campaign"),
    "match_type": (0.1, "match types"),
    "device": (0.1, "devices"),
    "position": (0.3, "positions"),
    "level4": (0.05, "level 4 clusters"),
    "level3": (0.05, "level 3 clusters within their parent"),
    "level2": (0.05, "level 2 clusters within their parent"),
    "level1": (0.05, "level 1 clusters within their parent"),
    "term": (0.1, "terms within their cluster"),
    "cell": (0.1, "a term's contexts"),
}


@dataclass(frozen=True)
class Design:
    """What gives a cell its levels of the factors."""

    terms: Relation
    term_words: Relation
    word_levels: Relation
    context_levels: Relation

    @classmethod
    def load(cls, session: Session, term_ids: Relation, contexts: Relation) -> Self:
        terms = session.run_step(STEPS + "term_attributes", term_ids=term_ids)
        words = session.run_step(STEPS + "term_words", terms=terms)
        word_levels = session.run_step(STEPS + "word_levels", term_words=words)
        return cls(terms, words, word_levels, session.run_step(STEPS + "context_levels", contexts=contexts))


@dataclass(frozen=True)
class Fits:
    effects: Relation  # The rows of pooled/steps/regression/crossed_effects.
    components: dict[date, VarianceComponents]  # By fit date.

    def get_fit_date(self, as_of: date) -> date:
        """Return the date of the fit that is in force on `as_of`."""
        return max(fit_date for fit_date in self.components if fit_date <= as_of)


def import_dates(session: Session, dates: Sequence[date]) -> Relation:
    return session.import_rows([{"as_of": day} for day in dates])


def select_fit_dates(new_shares: Mapping[date, float]) -> list[date]:
    """Return the dates on which to fit: those by which history has grown enough, or new ad groups have begun.

    `new_shares` has the candidate dates in order, each with the share of the latest traffic that is in new ad groups.
    """
    selected, first_date, new_share = list(new_shares)[:1], min(new_shares, default=date.min), 0.0
    for day in list(new_shares)[1:]:
        new_share += new_shares[day]
        interval = min((selected[-1] - first_date + timedelta(7)) * REFIT_GROWTH, MAX_REFIT_INTERVAL)
        if day - selected[-1] >= interval or new_share >= REFIT_NEW_SHARE:
            selected.append(day)
            new_share = 0
    return selected


def fit_effects(
    session: Session, cells: Relation, design: Design, fit_dates: Sequence[date], variance_scale: float = 1
) -> Fits:
    """Fit the model to the `cells` as of each of `fit_dates`. `variance_scale` multiplies the starting variances."""
    dates = session.import_rows([{"as_of": day, "fit_index": index} for index, day in enumerate(fit_dates, 1)])
    sample = session.run_step(STEPS + "sampled_cells", cells=cells, fits=dates, size=SAMPLE_SIZE)
    entries = session.run_step(STEPS + "design_entries", sampled_cells=sample, **vars(design))
    coefficients = session.run_step(STEPS + "coefficients", design_entries=entries)
    matrix = session.run_step(STEPS + "design_matrix", design_entries=entries, coefficients=coefficients)

    starting_variances = {factor: variance_scale * variance for factor, (variance, _) in FACTORS.items()}
    counts: dict[int, dict[str, int]] = defaultdict(dict)
    for index, factor, count in session.fetch_rows(session.bind_step(STEPS + "factors", coefficients=coefficients)):
        counts[index][factor] = count
    fits = {index: MixedModelFit(factors, starting_variances) for index, factors in counts.items()}
    for round_index in range(ROUND_COUNT if fits else 0):
        _run_round(session, fits, sample, matrix, updates_variances=round_index > 0)

    effects = _import_coefficients(
        session,
        effect=[fit.effects.solution for fit in fits.values()],
        variance=[fit.posterior_variances for fit in fits.values()],
    )
    crossed = session.run_step(
        STEPS + "crossed_effects", effects=effects, coefficients=coefficients, sampled_cells=sample, fits=dates
    )
    unfitted = {factor: VarianceComponent(variance, 0.0) for factor, variance in starting_variances.items()}
    components = {day: fits[index].components if index in fits else unfitted for index, day in enumerate(fit_dates, 1)}
    return Fits(crossed, components)


def _run_round(
    session: Session, fits: Mapping[int, MixedModelFit], sample: Relation, matrix: Relation, updates_variances: bool
) -> None:
    """Reweight the cells, and take some steps. `fits` are by `fit_index`, and lack those that have no cells."""

    def bind_means(cells: Relation) -> Relation:
        effects = _import_coefficients(
            session,
            effect=[fit.effects.trial for fit in fits.values()],
            probe_effect=[fit.probe.trial for fit in fits.values()],
        )
        return session.bind_step(STEPS + "fitted_means", cells=cells, design_matrix=matrix, effects=effects)

    variances = [fits[index].components["cell"].variance if index in fits else 1.0 for index in range(1, max(fits) + 1)]
    cells = session.run_step(STEPS + "working_weights", fitted_means=bind_means(sample), cell_variances=variances)
    sums = session.bind_step(STEPS + "curvature", cells=cells, design_matrix=matrix)
    for fit, cell_sums, (curvature, noise_scores) in _fetch_sums(session, sums, fits.values()):
        if updates_variances:
            fit.update_variances(noise_scores, *cell_sums)
        fit.start_round(curvature)
    for _ in range(STEPS_PER_ROUND):
        sums = session.bind_step(STEPS + "gradient", fitted_means=bind_means(cells), design_matrix=matrix)
        for fit, (loss, probe_loss), (gradient, probe_gradient) in _fetch_sums(session, sums, fits.values()):
            fit.effects.update(loss, gradient)
            fit.probe.update(probe_loss, probe_gradient)


def _fetch_sums(
    session: Session, sums: Relation, fits: Collection[MixedModelFit]
) -> Iterator[tuple[MixedModelFit, list[float], list[np.ndarray]]]:
    """Yield each of `fits` with the columns of `sums`: at its own negative index, and at those of its coefficients."""
    arrays = session.fetch_arrays(sums)
    order = np.argsort(arrays.pop("coefficient_index"))
    columns, end = [column[order] for column in arrays.values()], len(fits)
    for position, fit in enumerate(fits, 1):
        start, end = end, end + fit.size
        yield fit, [column[len(fits) - position] for column in columns], [column[start:end] for column in columns]


def _import_coefficients(session: Session, **columns: Sequence[np.ndarray]) -> Relation:
    """Return a relation with each of `columns`, an array for each fit, by `coefficient_index`."""
    joined = {name: np.concatenate([np.zeros(0), *arrays]) for name, arrays in columns.items()}
    joined["coefficient_index"] = np.arange(1, len(joined["effect"]) + 1, dtype=np.int32)
    arrays = [  # `pa.array` would import pandas, which takes longer than a small fit.
        pa.Array.from_buffers(pa.from_numpy_dtype(values.dtype), len(values), [None, pa.py_buffer(values)])
        for values in joined.values()
    ]
    return session.import_rows(pa.Table.from_arrays(arrays, list(joined)))
