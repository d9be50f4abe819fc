"""A report on one advertiser, campaign or source holds nothing of the others."""

import polars as pl
import pytest
from report_cases import WEEK, WEEKS, generate_week, index_rows, load_rows, read_output_texts

import ctrwh
from ctrwh.execution.session import open_session
from ctrwh.report.data import ReportData
from ctrwh.report.options import ReportOptions
from ctrwh.report.slices import SliceError

ACME = pl.concat(map(generate_week, WEEKS[:6])).with_columns(currency=pl.lit("USD"))
SLICES = [{"advertiser": "Acme"}, {"campaign": "Summer"}, {"source": "shop"}]
# Recommendations rest on conversion rates that are estimated over all rows, so they are tested only for planted text.
MODELS_OF_OWN_ROWS = ["headline", "trend", "breakdown", "period_alerts", "new_terms", "wasted_spend", "cpa_change"]


@pytest.fixture(scope="module")
def acme_only(tmp_path_factory):
    warehouse = ctrwh.open(tmp_path_factory.mktemp("acme"))
    load_rows(warehouse, "acme", ACME, source="shop")
    warehouse.build(skip_checks=True)
    return warehouse


@pytest.fixture(scope="module")
def agency(tmp_path_factory):
    """Acme beside a larger rival with a later week, another currency and some shared terms, and an unbuilt file."""
    rival = pl.concat(map(generate_week, WEEKS)).with_columns(
        term=pl.when(pl.col("keyword") == "camping").then("term").otherwise("zzsecret " + pl.col("term")),
        advertiser=pl.lit("zzsecret inc"),
        campaign="zzsecret " + pl.col("campaign"),
        impressions=pl.lit(7_654_321),
        clicks=pl.lit(87_654),
        currency=pl.lit("CHF"),
    )
    warehouse = ctrwh.open(tmp_path_factory.mktemp("agency"), {"report.brand": ["zzsecret"]})
    load_rows(warehouse, "zzsecret", rival, source="zzsecret")
    load_rows(warehouse, "acme", ACME, source="shop", add=True)
    warehouse.build(skip_checks=True)
    load_rows(warehouse, "zzsecret-late", rival.head(5), source="zzsecret", replace=True)
    return warehouse


@pytest.mark.parametrize("filters", SLICES, ids=str)
def test_outputs_hold_no_text_or_number_of_others(agency, filters):
    report = agency.report(**filters)
    text = "\n".join(read_output_texts(report).values())
    assert (report.week, "dome tent" in text, "USD" in text) == (WEEK, True, True)
    assert [planted for planted in ("zzsecret", "CHF", "7654321", "7,654,321", "87,654") if planted in text] == []


def test_whole_warehouse_report_does_hold_planted_text(agency):
    assert "zzsecret" in agency.report().summary.read_text(encoding="utf-8")


@pytest.mark.parametrize("filters", SLICES[:2], ids=str)
def test_figures_do_not_depend_on_others(acme_only, agency, filters):
    with open_session(acme_only.project) as alone_session, open_session(agency.project) as shared_session:
        alone, shared = (ReportData(session, ReportOptions(**filters)) for session in (alone_session, shared_session))
        for name in MODELS_OF_OWN_ROWS:
            expected = alone.read_rows(f"reporting.{name}")
            assert expected
            assert shared.read_rows(f"reporting.{name}") == [pytest.approx(row) for row in expected], name


def test_table_that_cannot_be_restricted_is_refused(agency):
    with open_session(agency.project) as session:
        data = ReportData(session, ReportOptions(advertiser="Acme"))
        for name in ("loads", "term_weeks", "reporting.method_table", "reporting.week_volumes"):
            with pytest.raises(SliceError):
                data.read_rows(name)
        with pytest.raises(SliceError):
            data.session  # noqa: B018
        assert data.read_rows("reporting.largest_nodes") == data.read_rows("reporting.next_week_terms") == []


def test_campaign_has_its_own_totals(acme_only):
    headline = index_rows(acme_only.report_table("headline", campaign="summer"), "measure")
    assert headline["cost"]["observed"] == ACME.filter(week=WEEK, campaign="Summer")["cost"].sum()


def test_filters_that_match_no_row_together_are_refused(agency):
    with pytest.raises(ctrwh.CtrwhError, match="no campaign 'Summer' in source 'zzsecret'"):
        agency.report(source="zzsecret", campaign="Summer")


def test_sources_are_compared_like_with_like_and_organic_is_apart(warehouse):
    rows = ACME.filter(pl.col("week") >= WEEKS[4])
    sources = {
        "shop": rows,
        "untracked": rows.drop("conversions", "conversion_value"),
        "late": rows.filter(week=WEEKS[4]),
        "organic": rows.select("week", "term", "impressions", "clicks", channel=pl.lit("organic")),
    }
    for source, frame in sources.items():
        load_rows(warehouse, source, frame, source=source, add=True)
    warehouse.build(skip_checks=True)
    headline = index_rows(warehouse.report_table("headline"), "measure")
    current, previous = rows.filter(week=WEEK), rows.filter(week=WEEKS[4])
    assert headline["clicks"]["previous"] == 2 * previous["clicks"].sum()
    assert headline["cpa"]["observed"] == pytest.approx(current["cost"].sum() / current["conversions"].sum())
    assert "Left out, for lack of figures for just these dates: “late”." in warehouse.report().sentences
    assert warehouse.report(source="organic").sentences[0].startswith(f"{current['impressions'].sum():,} impressions")
