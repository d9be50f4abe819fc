"""The history of clicks as the CTR estimator reads it: its dates, its decayed sums and its saved fits."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import date, timedelta

from ctrwh.estimation.checkpoints import Checkpoint, compute_fingerprint
from ctrwh.estimation.credibility import Posteriors, compute_posteriors
from ctrwh.estimation.optimizer import VarianceComponent, VarianceComponents
from ctrwh.estimation.regression import Design, Fits, fit_effects, import_dates, select_fit_dates
from ctrwh.execution.session import Relation, Session

STEPS = "pooled/steps/history/"
SAVED_SUMS = "pooled.saved_sums"
SAVED_EFFECTS = "pooled.effects"
SAVED_COMPONENTS = "pooled.variance_components"
MAX_BATCH_DATES = 64


class History:
    def __init__(self, session: Session) -> None:
        self.session = session
        rows = session.fetch_rows(session.bind_step(STEPS + "reference_dates"))
        self.has_undated_rows = any(day is None for day, *_ in rows)
        dated_rows = sorted(row for row in rows if row[0])
        self._cell_counts: dict[date, int] = {day: cell_count for day, _, cell_count, _ in dated_rows}
        self.reference_dates = list(self._cell_counts)
        self.predicted_weeks: list[date] = [day for day, is_week, *_ in dated_rows[1:] if is_week]
        ends = sorted((day + timedelta(7 if is_week else 1), new_share) for day, is_week, _, new_share in dated_rows)
        self.fit_dates = select_fit_dates(dict(ends))
        self.contexts = session.run_step(STEPS + "contexts")

    def load_design(self, checkpoint: Checkpoint) -> Design:
        """Return the design of the cells in `checkpoint` and in the counts after it."""
        term_ids = self.session.bind_step(STEPS + "active_terms", checkpoint=checkpoint.rows, since=checkpoint.as_of)
        return Design.load(self.session, term_ids, self.contexts)

    def load_fits(self, week_fingerprints: Mapping[str, str] | None = None) -> Fits:
        """Return the saved fits of `fit_dates`, without those that `week_fingerprints` show to be out of date."""
        components: dict[date, VarianceComponents] = defaultdict(dict)
        fingerprints = {}
        for day, factor, variance, degrees, fingerprint in self.session.fetch_rows(
            self.session.get_relation(SAVED_COMPONENTS)
        ):
            components[day][factor], fingerprints[day] = VarianceComponent(variance, degrees), fingerprint
        valid_dates = [
            day
            for day in self.fit_dates
            if day in components
            and (not week_fingerprints or fingerprints[day] == compute_fingerprint(week_fingerprints, day))
        ]
        return Fits(self.session.get_relation(SAVED_EFFECTS), {day: components[day] for day in valid_dates})

    def iterate_sums(
        self, checkpoint: Checkpoint, dates: Sequence[date], includes_current: bool = False
    ) -> Iterator[tuple[list[date], Relation]]:
        """Yield the ascending `dates` in batches, each with its decayed sums. Memory limits a batch."""
        while dates:
            batch = list(dates[:1])
            for day in dates[1:MAX_BATCH_DATES]:
                row_count = sum(count for each, count in self._cell_counts.items() if checkpoint.as_of <= each <= day)
                if (len(batch) + 1) * row_count > 2 * self.session.engine.batch_row_limit:
                    break
                batch.append(day)
            sums = self.compute_sums(checkpoint, batch, includes_current=includes_current)
            yield batch, sums
            checkpoint, dates = Checkpoint(sums, batch[-1]), dates[len(batch) :]

    def compute_sums(
        self,
        checkpoint: Checkpoint,
        dates: Sequence[date],
        includes_current: bool = False,
        includes_undated: bool = False,
    ) -> Relation:
        return self.session.run_step(
            STEPS + "decayed_sums",
            checkpoint=checkpoint.rows,
            dates=import_dates(self.session, dates),
            since=checkpoint.as_of,
            until=dates[-1] if includes_current else dates[-1] - timedelta(1),
            includes_current=includes_current,
            includes_undated=includes_undated,
        )

    def fit_effects(self, sums: Relation, design: Design, fit_dates: Sequence[date]) -> Fits:
        cells = self.session.bind_step(STEPS + "ctr_cells", decayed_sums=sums, includes_current=False)
        return fit_effects(self.session, cells, design, fit_dates)

    def compute_evidence(
        self, sums: Relation, design: Design, fits: Fits, dates: Sequence[date], includes_current: bool = False
    ) -> Posteriors:
        """Return the long-run posteriors as of each of `dates`, with each cell's recent evidence beside its own."""
        cells = self.session.bind_step(STEPS + "ctr_cells", decayed_sums=sums, includes_current=includes_current)
        posteriors = compute_posteriors(self.session, cells, design, fits, dates)
        coverage = self.session.bind_step(STEPS + "coverage", dates=import_dates(self.session, dates))
        evidence = self.session.bind_step(
            STEPS + "recent_evidence", cells=posteriors.cells, contexts=self.contexts, coverage=coverage
        )
        return Posteriors(evidence, posteriors.nodes)
