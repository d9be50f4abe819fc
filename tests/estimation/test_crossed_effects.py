"""Words, contexts, volume, clicked-only reports and conversions, on an account whose true rates are planted."""

import numpy as np
import polars as pl
import pytest
from estimation_cases import build_warehouse, generate_account, get_week

from ctrwh.estimation.conversions import estimate_conversions
from ctrwh.execution.session import open_session

ROWS = generate_account(week_count=3)
PREDICT_TABLES = ["forecast", "clusters", "hierarchy.word_index"]
UNSEEN_TERM = "black boots sale"
KNOWN_TERM = "black boots acme"


@pytest.fixture(scope="module")
def account(tmp_path_factory):
    tables = [*PREDICT_TABLES, "conversion_estimates"]
    return build_warehouse(tmp_path_factory.mktemp("account") / "w", ROWS, tables=tables)


def test_unseen_terms_get_the_effects_of_their_words(account):
    texts = ["pink boots kids", "pink boots acme", "pink boots free"]
    rows = account.predict(texts, explain=True, campaign="Rest", match_type="exact")
    assert not rows["known"].any()
    assert rows["ctr"].to_list() == pytest.approx([0.02, 0.1, 0.005], rel=0.35)
    assert [factors.split()[0] for factors in rows["word_factors"][1:]] == ["acme", "free"]


@pytest.mark.parametrize("term", [KNOWN_TERM, UNSEEN_TERM])
def test_campaign_and_match_type_columns_move_the_rate(account, term):
    requests = pl.DataFrame({"term": term, "campaign": ["Rest", "top", "Top"], "match_type": [None, None, "Broad"]})
    rest, top, top_broad = account.predict(requests, match_type="exact")["ctr"]
    assert (top / rest, top_broad / top) == pytest.approx((2, 0.5), rel=0.2)


def test_unknown_campaign_has_no_effect_and_is_reported(account, cli):
    outcome = cli("-C", account.root, "predict", KNOWN_TERM, "--campaign", "Launch", "--format", "csv")
    assert "no history in the campaign “Launch”" in outcome.err
    assert pl.read_csv(outcome.out.encode())["ctr"].item() == pytest.approx(account.predict(KNOWN_TERM)["ctr"].item())


def test_misspellings_plurals_and_reorderings_get_the_rate_of_their_term(account):
    known, *variants = account.predict(
        [
            KNOWN_TERM,
            "black boot acme",
            "blcak boots acme",
            "black bots acme",
            "blakc boot amce",
            "black boots acmes",
            "acme boots black",
        ]
    ).to_dicts()
    for row in variants:
        assert (row["ctr"], row["read_as"], row["basis"]) == (known["ctr"], KNOWN_TERM, "close variant")
        assert row["ctr_high"] > known["ctr_high"]
    unseen, misspelt, other_word = account.predict(["pink sandals acme", "pink sandels acme", "pink boats"]).to_dicts()
    assert misspelt["ctr"] == pytest.approx(unseen["ctr"])
    assert other_word["read_as"] is None


def test_large_new_term_gets_the_low_rate_of_large_terms(tmp_path):
    generator = np.random.default_rng(0)
    impressions = np.rint(generator.lognormal(4, 2.5, 300) + 1).astype(int)
    clicks = generator.binomial(impressions, 0.3 * impressions**-0.45)
    rows = pl.DataFrame(
        {"term": [f"term {index}" for index in range(300)], "impressions": impressions, "clicks": clicks}
    )
    new_term = pl.DataFrame({"term": "term new", "impressions": 100_000, "clicks": 169, "week": get_week(1)})
    tables = [*PREDICT_TABLES, "pooled.expected_clicks"]
    warehouse = build_warehouse(tmp_path / "w", rows.with_columns(week=get_week(0)), new_term, tables=tables)
    assert warehouse.sql("select expected_clicks from pooled.expected_clicks").item() == pytest.approx(169, rel=0.4)
    overall_ctr = (clicks.sum() + 169) / (impressions.sum() + 100_000)
    assert warehouse.predict("term other")["ctr"].item() == pytest.approx(overall_ctr, rel=0.3)


def test_unseen_id_gets_the_overall_rate(tmp_path):
    rows = ROWS.with_columns(term=pl.format("kw2000{}", pl.col("term").rank("dense")))
    [row] = build_warehouse(tmp_path / "w", rows, tables=PREDICT_TABLES).predict("kw2000999999").to_dicts()
    assert row["basis"] == "overall rate"
    assert row["ctr"] == pytest.approx(rows["clicks"].sum() / rows["impressions"].sum(), rel=0.02)


def test_clicked_only_report_gives_true_rates_and_expects_listed_clicks(tmp_path):
    rows = generate_account(week_count=4, log_volume=2)
    listed = rows.filter(pl.col("clicks") > 0)
    warehouse = build_warehouse(tmp_path / "w", listed, tables=[*PREDICT_TABLES, "pooled.expected_clicks", "sources"])
    assert warehouse.sql("select clicked_only from sources").item()
    totals = rows.group_by("term").agg(pl.sum("impressions", "clicks"))
    predicted_clicks = warehouse.predict(totals["term"].to_list())["ctr"] @ totals["impressions"]
    assert predicted_clicks == pytest.approx(totals["clicks"].sum(), rel=0.3)
    assert warehouse.predict("garden hose")["ctr"].item() < 0.06
    calibration = warehouse.sql("select sum(expected_clicks) / sum(clicks) from pooled.expected_clicks").item()
    assert calibration == pytest.approx(1, abs=0.1)
    forecast = warehouse.sql("select sum(expected_clicks) from forecast").item()
    assert forecast == pytest.approx(listed["clicks"].sum() / 4, rel=0.2)


def test_conversion_estimates_recover_the_planted_rates(account):
    estimates = account.sql("from conversion_estimates").join(ROWS.select("term", "true_rate").unique(), on="term")
    assert estimates["clicks"].sum() == ROWS["clicks"].sum()
    assert (
        estimates["true_rate"].is_between(estimates["conversion_rate_low"], estimates["conversion_rate_high"]).mean()
        > 0.85
    )
    means = estimates.group_by("true_rate").agg(pl.mean("conversion_rate")).sort("true_rate")
    assert means["conversion_rate"].to_list() == pytest.approx([0.05, 0.2], rel=0.2)
    assert estimates["cpa"].to_numpy() == pytest.approx(2 / estimates["conversion_rate"].to_numpy())
    assert estimates["roas"].to_numpy() == pytest.approx(25 * estimates["conversion_rate"].to_numpy())


def test_equal_conversion_rates_are_pooled_almost_completely(tmp_path):
    rows = ROWS.filter(true_rate=0.05)
    rates = build_warehouse(tmp_path / "w", rows, tables=["conversion_estimates"]).sql("from conversion_estimates")
    assert (rates["conversion_rate"] / 0.05 - 1).abs().mean() < 0.15


def test_past_conversion_estimates_read_nothing_from_their_cutoff_on(account, tmp_path):
    is_later = pl.col("week") >= get_week(2)
    rows = ROWS.with_columns(conversions=pl.when(is_later).then("clicks").otherwise("conversions"))
    frames = []
    for warehouse in (account, build_warehouse(tmp_path / "w", rows, tables=["conversion_estimates"])):
        with open_session(warehouse.project) as session:
            estimates = session.fetch_frame(estimate_conversions(session, [get_week(2), get_week(3)]))
        frames.append(estimates.group_by("cutoff").agg(pl.mean("conversion_rate")).sort("cutoff")["conversion_rate"])
    assert frames[1][0] == pytest.approx(frames[0][0], rel=1e-6)
    assert frames[1][1] > 2 * frames[0][1]
