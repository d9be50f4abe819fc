"""Method 11's rate for any text, from the published build."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from os import PathLike
from typing import Any

from ctrwh.core.errors import CtrwhError, UnresolvedNameError, UsageError
from ctrwh.core.formatting import quote_text
from ctrwh.core.progress import print_notice
from ctrwh.execution.session import Relation, Session
from ctrwh.prediction.term_input import import_terms

STEPS = "pooled/steps/predict/"
COLUMNS = ["term", "ctr", "ctr_low", "ctr_high", "basis", "known", "cluster", "neighbours", "read_as"]
CONTEXT_COLUMNS = ["campaign", "ad_group", "match_type"]
LEVELS = ["level1", "level2", "level3", "level4"]
METHOD_COLUMNS = [f"method_{number}" for number in range(1, 11)]
MAX_TERMS_WITH_NEIGHBOURS = 10_000


@dataclass(frozen=True)
class PredictionRequest:
    """The arguments of `Warehouse.predict`."""

    terms: Any = ()
    file: str | PathLike[str] | None = None
    position: int | None = None
    explain: bool = False
    methods: bool = False
    campaign: str | None = None
    ad_group: str | None = None
    match_type: str | None = None


def predict_terms(session: Session, request: PredictionRequest) -> Relation:
    """Return the predictions, in the order of the request."""
    if request.methods and request.position is not None:
        raise UsageError("The paper's methods predict the rate in scope, so they cannot be given for a position.")
    with require_estimates(session):
        factor, variance = (1.0, 0.0) if request.position is None else _get_position_effect(session, request.position)
        texts = import_terms(session, request.terms, request.file)
        defaults = {name: getattr(request, name) for name in CONTEXT_COLUMNS}
        requests = session.run_step(STEPS + "requests", texts=texts, **defaults)
        words = session.run_step(STEPS + "unknown_words", requests=requests)
        replacements = session.run_step(STEPS + "replacements", words=words)
        spellings = session.run_step(STEPS + "spellings", requests=requests, words=words, replacements=replacements)
        terms, neighbours = _place_terms(session, spellings)
        contexts = session.run_step(STEPS + "requested_contexts", requests=requests)
        rates = session.bind_step(
            STEPS + "rates",
            requests=requests,
            spellings=spellings,
            contexts=contexts,
            priors=session.bind_model("pooled.unseen_estimates", {"pooled.unseen_terms": terms}),
            position_factor=factor,
            position_variance=variance,
        )
        answers = session.run_step(STEPS + "answers", rates=rates, terms=terms, neighbours=neighbours)

        context_records = session.fetch_records(contexts)
        _report_unknown_contexts(context_records)
        columns, joins, tables = COLUMNS + CONTEXT_COLUMNS * bool(context_records), [], [answers]
        if request.explain:
            word_effects = session.bind_model("pooled.word_effects", {"pooled.unseen_terms": terms})
            tables.append(
                session.run_step(STEPS + "explanations", answers=answers, terms=terms, word_effects=word_effects)
            )
            joins.append(f"join {tables[-1]} as explanations using (line)")
            columns.append("explanations.* exclude (line)")
        if request.methods:
            tables.append(_compute_method_rates(session, terms))
            joins.append(f"left join {tables[-1]} as methods using (term_id)")
            columns += METHOD_COLUMNS
    return Relation(
        f"(select {', '.join(columns)} from {answers} {' '.join(joins)} order by line)", dependencies=tables
    )


def get_forecast_week(session: Session) -> date | None:
    week: date | None = session.fetch_value(session.get_relation("pooled.horizon"))
    return week


@contextmanager
def require_estimates(session: Session) -> Iterator[None]:
    """Refuse a build that has no estimates, or that lacks a table which the block reads."""
    try:
        if not session.count_rows(session.get_relation("pooled.account_estimates")):
            if not session.count_rows(session.get_relation("pooled.horizon")):
                raise CtrwhError(
                    "This warehouse was built with pooled.enabled off. Switch it on and run `ctrwh build`."
                )
            raise CtrwhError("There are no impressions to predict from. Load a performance file and run `ctrwh build`.")
        yield
    except UnresolvedNameError as error:
        cause = str(error).splitlines()[0]
        raise CtrwhError(f"The build is partial or from an older version. Run `ctrwh build`. ({cause})") from error


def _get_position_effect(session: Session, position: int) -> tuple[float, float]:
    """Return the factor on a rate in scope for `position`, and its relative variance."""
    if not isinstance(position, int) or position < 1:
        raise UsageError(f"A position is a whole number from 1, not {position!r}.")
    for factor, variance in session.fetch_rows(session.bind_step(STEPS + "position_effect", position=position)):
        return factor, variance
    biases = session.fetch_records(session.get_relation("position_bias"))
    if not biases:
        raise CtrwhError("The data has no `position` column, so no rate can be given for a position.")
    known = ", ".join(map(str, sorted(row["position"] for row in biases if row["bias"] is not None))) or "none"
    raise CtrwhError(f"Too few ads moved to or from position {position} to identify its bias. Known: {known}.")


def _place_terms(session: Session, spellings: Relation) -> tuple[Relation, Relation]:
    """Return the terms to estimate with their clusters, and their neighbours."""
    terms = session.run_step(STEPS + "read_terms", spellings=spellings)
    has_neighbours = session.count_rows(terms) <= MAX_TERMS_WITH_NEIGHBOURS
    neighbours = session.run_step(STEPS + "cluster_neighbours", terms=terms, is_requested=has_neighbours)
    unknown_terms = session.run_step(STEPS + "unknown_terms", terms=terms)
    if session.count_rows(unknown_terms):
        from ctrwh.hierarchy.lookup import look_up_terms

        lookup = look_up_terms(session, unknown_terms)
        session.append_rows(neighbours, lookup.neighbours)
        terms = session.run_step(STEPS + "placed_terms", terms=terms, paths=lookup.paths)
    return terms, neighbours


def _report_unknown_contexts(contexts: list[dict[str, Any]]) -> None:
    """Print a notice for the first unknown campaign or ad group, and for the first unknown match type."""
    for flag, columns in (("is_unknown_campaign", CONTEXT_COLUMNS[:2]), ("is_unknown_match_type", CONTEXT_COLUMNS[2:])):
        if unknown := [row for row in contexts if row[flag]]:
            names = [f"{name.replace('_', ' ')} {quote_text(unknown[0][name])}" for name in columns if unknown[0][name]]
            others = f" or in {len(unknown) - 1:,} more of those given" * (len(unknown) > 1)
            print_notice(f"There is no history in the {' and '.join(names)}{others}, so that has no effect.")


def _compute_method_rates(session: Session, terms: Relation) -> Relation:
    """Run the warehouse's own models of the paper's ten methods on `terms`."""
    week = get_forecast_week(session)
    totals = session.bind_step(STEPS + "method_totals", terms=terms, week=week)
    paths = session.bind_step(STEPS + "method_paths", terms=terms)
    references = session.bind_model(
        "predictions.term_references", {"rollups.term_totals": totals, "hierarchy.term_paths": paths}
    )
    scores = session.bind_model("predictions.term_scores", {"predictions.term_references": references})
    return session.run_step(STEPS + "method_rates", scores=scores, week=week)
