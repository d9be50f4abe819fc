"""The command, and the files that it writes."""

import csv
import html
import io
import re
from xml.etree import ElementTree

import fastexcel
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from report_cases import MARKUP_TERMS, WEEK, WEEKS, generate_week, load_rows, read_output_texts

import ctrwh
from ctrwh.report.writers.markdown import escape_markdown


def read_sheet(report, name):
    return fastexcel.read_excel(report.workbook).load_sheet(name, header_row=2).to_polars()


def test_workbook_has_tables_with_numeric_cells(shop, shop_report):
    names = set(fastexcel.read_excel(shop_report.workbook).sheet_names)
    assert names >= {"Summary", "Totals", "Alerts", "Campaigns", "Devices", "CPA change", "Hierarchy", "Methods"}
    expected = shop.report_table("costliest_terms").select("term", "cost", "cpa").rows()
    assert read_sheet(shop_report, "Top terms").select("Term", "Cost", "CPA").rows() == list(
        map(pytest.approx, expected)
    )


def test_terms_stay_text_in_workbook(shop_report):
    assert set(MARKUP_TERMS) <= set(read_sheet(shop_report, "Top terms")["Term"])
    parts = [ElementTree.fromstring(text) for name, text in read_output_texts(shop_report).items() if ".xml" in name]
    assert not [part for part in parts for tag in ("f", "hyperlink") if part.findall(f".//{{*}}{tag}")]


def test_summary_is_short_and_its_terms_stay_text(shop_report):
    text = shop_report.summary.read_text(encoding="utf-8")
    assert len(text.splitlines()) < 35
    assert "<td>=1+1 (Spring)</td>" in MarkdownIt().enable("table").render(text)


@given(st.text("ab<>&*_[]()`|~\\!#;", min_size=1))
def test_markdown_shows_any_text_literally(text):
    rendered = MarkdownIt().enable("strikethrough").renderInline(f"a{escape_markdown(text)}a")
    assert rendered == f"a{html.escape(text, quote=False)}a"


def test_client_report_has_account_name_and_no_technical_words(shop, shop_report):
    report = shop.report(audience="client")
    assert (report.title, report.html.name) == ("Acme report: 9–15 February 2026", f"{WEEK}-client.html")
    words = re.compile(r"deviance|\bchecks?\b|regelson|q-value|reporting\.\w|ctrwh|posterior|warehouse", re.IGNORECASE)
    assert words.search(shop_report.page)
    assert words.findall("\n".join(read_output_texts(report).values())) == []
    named = ctrwh.open(shop.root, {"report.account_name": "Acme Outdoor"}).report(WEEKS[4], audience="client")
    assert named.title.startswith("Acme Outdoor report")


def test_undated_export_gives_report(undated_report):
    assert (undated_report.week, undated_report.period_start) == (None, None)
    assert undated_report.sentences[0].startswith(f"{generate_week(WEEKS[0])['impressions'].sum():,} impressions")
    assert undated_report.warnings == ["This build was not checked."]
    assert set(re.findall(r'<(?:section|details) id="([\w-]+)"', undated_report.page)) >= {
        "terms",
        "word-ctr",
        "forecast",
    }


def test_first_week_has_no_comparison(shop):
    report = shop.report(WEEKS[0])
    assert "%" not in report.sentences[0]
    assert "Why it changed" not in report.page


def test_command_writes_report_and_lists_it_in_index(shop_copy, cli):
    assert cli("report", "--week", "2026-02-04", "--advertiser", "acme", "--brand", "free, tent").code == 0
    outcome = cli("report")
    assert (outcome.code, "“new stove”" in outcome.out) == (0, True)
    directory = shop_copy.root / "reports"
    links = re.findall(r'href="([^":]+)"', (directory / "index.html").read_text(encoding="utf-8"))
    assert (len(links), links[0], links[3][:26]) == (6, f"{WEEK}.html", "2026-02-02-advertiser-acme")
    assert all((directory / link).exists() for link in links)
    table = cli("report", "--from", WEEK, "--table", "new_terms", "--format", "csv").out
    assert [row["term"] for row in csv.DictReader(io.StringIO(table))] == ["new stove"]


@pytest.mark.parametrize(
    ("options", "code", "message"),
    [
        (["--week", "2026-03-01"], 1, "in no complete week"),
        (["--week", "last"], 2, "2026-01-05"),
        (["--month", "2026-13"], 2, "such as 2026-01"),
        (["--month", "2026-01", "--to", "2026-01-20"], 2, "only one of"),
        (["--from", "2026-02-01", "--to", "2026-01-20"], 2, "is after --to"),
        (["--campaign", "Sprung'"], 1, "'Spring'"),
        (["--table", "mover"], 2, "week_movers"),
        (["--format", "csv"], 2, "--table"),
    ],
)
def test_invalid_option_is_explained(shop, cli, options, code, message):
    outcome = cli("-C", shop.root, "report", *options)
    assert (outcome.code, outcome.out) == (code, "")
    assert message in outcome.err


def test_unwritable_directory_is_error(shop_copy, cli):
    (shop_copy.root / "reports").write_text("not a directory")
    outcome = cli("report")
    assert (outcome.code, "could not be written" in outcome.err) == (1, True)


def test_warnings_name_unbuilt_loads_and_checks_of_own_week(shop_copy):
    rows = generate_week(WEEKS[6])
    load_rows(
        shop_copy, "odd", rows.with_columns(impressions=pl.when(term="wide shoes").then(1).otherwise("impressions"))
    )
    assert "The build predates the loading or unloading of 1 file" in shop_copy.report().warnings[0]
    shop_copy.build()
    assert "clicks above impressions" in " ".join(shop_copy.report().warnings)
    assert "clicks above impressions" not in " ".join(shop_copy.report(WEEK).warnings)


def test_without_pooled_model_alerts_use_own_history(shop_copy):
    warehouse = ctrwh.open(shop_copy.root, {"pooled.enabled": False})
    warehouse.build(skip_checks=True)
    assert "“new stove”" in " ".join(warehouse.report().sentences)
    assert "=1+1" in warehouse.report_table("week_movers")["label"]


def test_page_size_is_bounded_for_many_long_terms(warehouse):
    index, padding = pl.int_range(3000), "&" * 300
    terms = pl.select(
        term=pl.format("{} w{}" + padding, index, index % 400), campaign=pl.format("{}" + padding, index // 8)
    )
    for week_index, week in enumerate(WEEKS[:2]):
        clicks = (index + week_index * index // 3) % 40
        rows = terms.with_columns(week=week, impressions=1000, clicks=clicks, cost=1.0, conversions=index % 2)
        load_rows(warehouse, f"week-{week_index}", rows.tail(2000 + 1000 * week_index))
    warehouse.build(skip_checks=True)
    assert 2e5 < warehouse.report().html.stat().st_size < 2e6
