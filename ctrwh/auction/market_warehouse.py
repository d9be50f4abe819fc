"""The warehouse's own market. The steps in sql/auction/steps/ build it; this runs them and lists their assumptions."""

from collections.abc import Sequence
from typing import Any

from ctrwh.auction.market_source import UNDATED_LOG_EPISODES, MarketSource
from ctrwh.core.errors import CtrwhError, UnresolvedNameError
from ctrwh.core.formatting import format_compact, join_words
from ctrwh.core.sql import quote_literal
from ctrwh.execution.session import Session, open_session
from ctrwh.storage.builds import read_published_build
from ctrwh.storage.project import Project

EPISODE_HOURS = 1.0
NOT_BUILT_MESSAGE = "The warehouse has no current clickabilities. Run `ctrwh build`, or give --market FILE."


def read_warehouse_market(project: Project, requested_searches: Sequence[str]) -> MarketSource:
    if not project.read_store().loads:
        raise CtrwhError(f"Nothing is loaded in {project.root}. Give --market FILE, or load data and build.")
    if read_published_build(project) is None:
        raise CtrwhError(NOT_BUILT_MESSAGE)
    with open_session(project) as session:
        try:
            return _build_market(session, requested_searches)
        except UnresolvedNameError as error:  # The build is partial, or from an earlier version.
            raise CtrwhError(NOT_BUILT_MESSAGE) from error


def _build_market(session: Session, requested_searches: Sequence[str]) -> MarketSource:
    max_searches, max_ads = session.settings.auction.searches, session.settings.auction.ads
    terms = [session.fetch_value(f"select clean_term({quote_literal(text)})") for text in requested_searches]
    searches = session.run_step("auction/steps/searches", max_searches=max_searches, requested_terms=terms)
    ads = session.run_step("auction/steps/real_ads", searches=searches, max_ads=max_ads)
    [statistics] = session.fetch_records(
        session.bind_step("auction/steps/market_statistics", searches=searches, ads=ads)
    )
    if not statistics["ad_count"]:
        raise CtrwhError("The table clickability is empty. A replay needs impressions, and pooled.enabled = true.")
    if not statistics["max_bid"]:
        raise CtrwhError("A replay needs a `bid` or a `cost` column, and the data has neither. Give --market FILE.")

    [(day_count, cost)] = session.fetch_rows(session.bind_step("auction/steps/logged_totals"))
    logged_episodes = day_count * 24 / EPISODE_HOURS if day_count else float(UNDATED_LOG_EPISODES)
    simulates_rivals = not statistics["has_rivals"]
    market = session.bind_step(
        "auction/steps/market",
        searches=searches,
        ads=ads,
        min_ads=max_ads if simulates_rivals else 1,
        logged_episodes=logged_episodes,
    )
    biases = [bias for _, bias in session.fetch_rows(session.bind_step("auction/steps/slot_biases"))]
    log_caveats = []
    if cost and not simulates_rivals:
        log_caveats.append(
            f"The logs' own cost is {format_compact(cost / logged_episodes)} an episode. The nearer plain GSP's"
            " fixed-bid revenue is to that, the better the replay models your auction."
        )
    return MarketSource(
        "warehouse",
        session.fetch_frame(market),
        terms,
        logged_episodes,
        EPISODE_HOURS if day_count else None,
        fitted_biases=biases if len(biases) > 1 else (),
        has_simulated_rivals=simulates_rivals,
        caveats=_list_caveats(session, statistics),
        log_caveats=log_caveats,
    )


def _list_caveats(session: Session, statistics: dict[str, Any]) -> list[str]:
    is_sample = statistics["search_count"] < statistics["term_count"]
    terms = f"a sample from {statistics['term_count']:,} terms" if is_sample else "all the terms"
    caveats = [f"The searches are {terms}, weighted by volume. Clickabilities are fitted on rows of every scope."]
    if not statistics["has_rivals"]:
        caveats.append(
            "The data names no rivals, so they are SIMULATED from your own costs and click-through rates. The figures"
            " illustrate the mechanisms, and say nothing of the platform's real revenue."
        )
    substitutes = {
        "cost_bid_count": "bid their cost per click",
        "mean_bid_count": "bid the average",
    }
    if counts := [f"{statistics[key]:,} {text}" for key, text in substitutes.items() if statistics[key]]:
        caveats.append(f"Real ads with no bid on record, of {statistics['ad_count']:,}: {join_words(counts)}.")
    if statistics["max_term_ads"] > (max_ads := session.settings.auction.ads):
        caveats.append(f"Terms with over {max_ads} ads keep their most shown (setting auction.ads).")
    rows = session.fetch_rows("select caveat from caveats where topic <> 'scope' order by all")
    return caveats + [caveat for (caveat,) in rows]
