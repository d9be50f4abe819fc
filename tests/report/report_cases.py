"""A small synthetic shop, with something planted for every section of the report."""

import zipfile
from datetime import date, timedelta

import numpy as np
import polars as pl

WEEKS = [date(2026, 1, 5) + timedelta(weeks=index) for index in range(7)]
WEEK = WEEKS[5]  # The last that the shop loads. The seventh is for tests of later data.
MARKUP_TERMS = [
    "</script><img src=x onerror=alert(1)>",
    "=1+1",
    "<!channel>",
    "<r>a & b</r>",
    "a | b [c](http://d) *e*",
]
GROUPS = {
    "shoes": ["trail shoes", "road shoes", "wide shoes", "acme shoes", "acme's boots", "acmeish clogs"],
    "jackets": [f"{kind} jacket" for kind in ("rain", "down", "ski", "wax", "kids", "warm", "thin", "long")],
    "freebies": [f"free {product}" for product in ("socks", "laces", "hats", "maps", "bags", "pins")],
    "odd": MARKUP_TERMS,
    "camping": ["dome tent", "tunnel tent", "old stove", "new stove", "rare peg"],
}
CTRS = {"shoes": 0.08, "jackets": 0.05, "freebies": 0.01, "odd": 0.05, "camping": 0.05}
CONVERSION_FACTORS = {"free socks": 0, "new stove": 0, "road shoes": 3}
TREE = pl.DataFrame(
    [(term, group, "wear" if group in ("shoes", "jackets") else "gear") for group in GROUPS for term in GROUPS[group]],
    schema=["term", "level1", "level2"],
    orient="row",
)
COLUMNS = [
    *("week", "term", "keyword", "advertiser", "campaign", "position", "device"),
    *("impressions", "clicks", "cost", "conversions", "conversion_value"),
]


def get_planted_ctr_factor(term, group, campaign):
    """Return the change in CTR that is planted in WEEK."""
    if term == "trail shoes":
        return 0.4 if campaign == "Spring" else 1
    return 0.7 if group == "jackets" else 1.8 if term in MARKUP_TERMS[:3] else 1


def generate_week(week):
    """In WEEK, "new stove" replaces "old stove" at a high cost, and the CPC of "dome tent" quadruples."""
    rng = np.random.default_rng(week.toordinal())
    rows = []
    for term, group, _ in TREE.rows():
        if (term == "new stove" and week < WEEK) or (term == "old stove" and week >= WEEK):
            continue
        campaigns = ["Spring", "Summer"] if term == "trail shoes" else ["Summer" if group == "camping" else "Spring"]
        cpc = {"=1+1": 3.0, "new stove": 4.0, "dome tent": 2.0 if week == WEEK else 0.5}.get(term, 0.5)
        for campaign in campaigns:
            for position, bias, device in ((1, 1, "desktop"), (2, 0.5, "mobile")):
                impressions = int(rng.poisson(3 if term == "rare peg" else 1500))
                factor = get_planted_ctr_factor(term, group, campaign) if week == WEEK else 1
                clicks = int(rng.binomial(impressions, CTRS[group] * bias * factor))
                conversions = int(rng.binomial(clicks, 0.2)) * CONVERSION_FACTORS.get(term, 1)
                measures = impressions, clicks, clicks * cpc, conversions, conversions * 20.0
                rows.append((week, term, group, "Acme", campaign, position, device, *measures))
    return pl.DataFrame(rows, schema=COLUMNS, orient="row")


def load_rows(warehouse, name, rows, **options):
    warehouse.root.mkdir(exist_ok=True)
    path = warehouse.root / f"{name}.parquet"
    rows.write_parquet(path)
    warehouse.load(path, **options)


def run_model(session, name, frames):
    """Return the rows of a model of the alerts or the report, with `frames` in place of the tables so named."""
    relations = {table: session.import_rows(frame) for table, frame in frames.items()}

    def resolve_table(table):
        if table not in relations and table.startswith(("reporting.", "alerting.")):
            relations[table] = session.materialize(session.bind_model(table, resolve_table))
        return relations.get(table)

    return session.fetch_frame(session.bind_model(name, resolve_table))


def index_rows(frame, key):
    return {row[key]: row for row in frame.iter_rows(named=True)}


def read_output_texts(report):
    """Return the text of the page, of the summary, and of each part of the workbook but its creation time."""
    with zipfile.ZipFile(report.workbook) as workbook:
        parts = {name: workbook.read(name).decode() for name in workbook.namelist() if name != "docProps/core.xml"}
    return parts | {path.name: path.read_text(encoding="utf-8") for path in (report.html, report.summary)}
