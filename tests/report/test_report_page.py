"""The page in headless Chromium. These tests skip where there is none."""

import shutil

import pytest
from playwright.sync_api import sync_playwright
from report_cases import MARKUP_TERMS

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")

OPEN_APPENDICES = "document.querySelectorAll('.appendix').forEach(details => details.open = true)"
INSPECT_CHARTS = """() => [...document.querySelectorAll('.chart')].map(chart => {
    const frame = chart.getBoundingClientRect();
    const marks = [...chart.querySelectorAll('path:not(.grid)')].map(path => path.getBoundingClientRect());
    return frame.width > 40 && frame.height > 20 && marks.length > 0 && marks.every(mark =>
        mark.left > frame.left - 4 && mark.right < frame.right + 4
        && mark.top > frame.top - 4 && mark.bottom < frame.bottom + 4);
})"""


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def open_page(browser):
    """Open a file, and fail afterwards if it logged anything or requested anything else."""
    context, events = browser.new_context(offline=True), []

    def open_file(path, width=1280):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 800})
        for name in ("console", "pageerror", "dialog"):
            page.on(name, lambda event: events.append(event))
        page.on("request", lambda request: request.url == path.as_uri() or events.append(request.url))
        page.goto(path.as_uri())
        return page

    yield open_file
    context.close()
    assert events == []


@pytest.mark.parametrize("width", [1280, 360])
def test_every_chart_is_drawn_and_page_fits_width(open_page, shop_report, width):
    page = open_page(shop_report.html, width)
    assert page.locator(".summary").evaluate("summary => summary.getBoundingClientRect().bottom") < 800
    page.evaluate(OPEN_APPENDICES)
    charts = page.evaluate(INSPECT_CHARTS)
    assert len(charts) >= 10 + 2  # The cards and the volumes.
    assert all(charts)
    assert page.evaluate("document.documentElement.scrollWidth") == width


def test_terms_stay_text_and_folded_rows_open(open_page, shop_report):
    page = open_page(shop_report.html)
    table = page.locator("#terms .table").first
    assert table.locator("tbody tr:visible").count() == 10
    table.get_by_text("Show all").click()
    assert set(MARKUP_TERMS) <= set(table.locator("tbody tr:visible th").all_inner_texts())
    assert page.locator("script, img").count() == 0


def test_hierarchy_opens_down_to_term(open_page, shop_report):
    tree = open_page(shop_report.html).locator("#hierarchy")
    term = tree.locator(".row", has_text="rain jacket")
    assert not term.is_visible()
    for name in ("The hierarchy", "wear", "jackets"):
        if not (summary := tree.locator("summary", has_text=name)).evaluate("summary => summary.parentNode.open"):
            summary.click()
    assert term.locator("> span:visible").count() == 5


def test_no_table_overflows_in_print(open_page, shop_report):
    page = open_page(shop_report.html, 688)  # A4 inside the margins.
    page.emulate_media(media="print")
    right_edges = page.locator("table").evaluate_all(
        "tables => tables.map(table => table.getBoundingClientRect().right)"
    )
    assert max(right_edges) <= 688
    assert not page.locator("nav").is_visible()


def test_notebook_frame_isolates_page_and_keeps_menu_links_inside(open_page, shop_report, tmp_path):
    notebook = tmp_path / "notebook.html"
    notebook.write_text(f"<meta charset=utf-8><h1>Notebook</h1>{shop_report._repr_html_()}", encoding="utf-8")
    page = open_page(notebook)
    assert page.locator("h1").evaluate("heading => getComputedStyle(heading).fontSize") == "32px"  # The default.
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Terms", exact=True).click()
    assert "9–15 February 2026" in frame.locator("h1").inner_text()


def test_undated_report_and_index_open(open_page, undated_report):
    assert open_page(undated_report.html, 360).evaluate("document.documentElement.scrollWidth") == 360
    index = open_page(undated_report.html.with_name("index.html"))
    assert index.get_by_role("link", name="All loaded rows").is_visible()
