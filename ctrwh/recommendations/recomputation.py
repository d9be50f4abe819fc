"""Access to the models of sql/recommendations, at a session's settings."""

from collections.abc import Mapping

from ctrwh.core.errors import CtrwhError
from ctrwh.execution.resolver import ModelResolver
from ctrwh.execution.session import Relation, Session
from ctrwh.storage.builds import read_published_build

REQUIRED_MODELS = {"recommendations", "recommendation_status"}
FILTER_COLUMNS = ("source", "advertiser", "campaign")
TRAFFIC_TABLES = ("keyword_performance", "search_term_performance")


def create_resolver(session: Session) -> ModelResolver:
    """Return a resolver that recomputes the models whose settings or tables differ from the published build's."""
    build = read_published_build(session.project)
    if build is None or not build.versions.keys() >= REQUIRED_MODELS:
        raise CtrwhError("The warehouse lacks the models of the recommendations. Run `ctrwh build`.")
    return ModelResolver(session, build, ["recommendations"])


def bind_recommendations(
    session: Session, filters: Mapping[str, str | None], target_cpa: float | None = None
) -> tuple[Relation, Relation]:
    """Return the rows of `recommendations` and of `recommendation_status` that match `filters`.

    Both are computed from whole accounts. If the matching traffic has no cost in the reporting currency, they use its
    own currency, and `target_cpa`, which is in that currency, replaces the setting `recommend.target_cpa`.
    """
    resolver = create_resolver(session)
    parameters = {column: filters.get(column) for column in FILTER_COLUMNS}

    def filter_rows(rows: Relation) -> Relation:
        return session.bind_step("reporting/steps/slice_rows", rows=rows, **parameters)

    rows = filter_rows(session.get_relation("performance"))
    if any(parameters.values()):
        [units] = session.fetch_records(session.bind_step("reporting/steps/slice_units", rows=rows))
        if not units["is_main_currency"]:
            _replace_currency(session, resolver, units, target_cpa)
    actions = filter_rows(resolver.materialize_table("recommendations"))
    accounts = resolver.materialize_table("recommendation_status")
    return actions, session.bind_step("recommendations/steps/matching_accounts", accounts=accounts, rows=rows)


def _replace_currency(
    session: Session, resolver: ModelResolver, units: Mapping[str, object], target_cpa: float | None
) -> None:
    """Make `resolver` read money in the currency of `units`, which is the row of the step slice_units."""

    def restate_traffic(name: str) -> Relation:
        return session.bind_step("reporting/steps/slice_traffic", rows=session.get_relation(name), **units)

    arguments = dict.fromkeys(FILTER_COLUMNS) | dict(units)
    tables = {name: restate_traffic(name) for name in TRAFFIC_TABLES} | {
        "account_totals": session.bind_step(
            "reporting/steps/slice_account_totals", rows=restate_traffic("performance"), **arguments
        ),
        "staging.reporting_currency": session.import_rows([{"currency": units["currency"]}]),
        "recommend.targets": session.bind_step(
            "recommendations/steps/own_currency_targets", target_cpa=float(target_cpa or 0)
        ),
        "conversion_estimates": session.bind_step("recommendations/steps/own_currency_estimates"),
    }
    for name, relation in tables.items():
        resolver.replace_table(name, relation)
