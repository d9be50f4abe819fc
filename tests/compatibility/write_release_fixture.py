"""Write release_0_1/ from synthetic rows. Run it with the Python of an environment that has ctrwh 0.1.0 installed.

The result is committed, and is never regenerated with a later version. expected.json holds what 0.1.0 answered to
`QUERIES`.
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tempfile
import threading
from contextlib import contextmanager
from datetime import date, timedelta
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

FIXTURE_DIRECTORY = Path(__file__).with_name("release_0_1")
FIRST_WEEK = date(2026, 11, 23)
PRODUCTS = {"Footwear": ["boots", "sandals", "trail shoes"], "Camping": ["tent", "stove", "sleeping bag"]}
MODIFIERS = ["red", "light", "winter", "kids", "größe 42"]
NEW_MODIFIER = "waterproof"  # Appears from week 4, so its terms are placed into the existing tree.
MAPPED_HEADER = "day,phrase,views,taps\n"
QUERIES = {
    "loads": "select load_id, file, kind, source, row_count, impressions, unloaded, in_use, rows_in_use from loads",
    "weeks": "select week, impressions, clicks, round(cost, 2), complete from weeks",
    "totals": """
        select source, count(*), sum(impressions), sum(clicks), round(sum(cost), 2), sum(conversions)
        from performance group by source""",
    "tree": "select term, level1, level2, level3, level4, origin from term_clusters",
    "issued_forecasts": """
        select issue, week, count(*), round(sum(ctr), 4), round(sum(expected_clicks), 1)
        from issued_forecasts group by all""",
    "user_predictions": "select name from methods where method >= 12",
    "replay_runs": "select run_id, episodes, slots, seed from replay_runs",
    "replay_summary": "select run_id, mechanism, c, round(revenue, 6), round(efficiency, 6) from replay_summary",
    "replay_episodes": "select mechanism, c, count(*), round(sum(revenue), 4) from replay_episodes group by all",
    "replay_equilibria": """
        select mechanism, c, count(*), round(sum(equilibrium_price), 4) from replay_equilibria group by all""",
}


def get_week(index):
    return FIRST_WEEK + timedelta(weeks=index)


def list_terms(week_index):
    modifiers = MODIFIERS + [NEW_MODIFIER] * (week_index >= 4)
    return [
        (campaign, product, f"{modifier} {product}")
        for campaign, products in PRODUCTS.items()
        for product in products
        for modifier in modifiers
    ]


def format_weekly_export(*week_indexes, seed=0):
    lines = ["week,campaign,ad_group,term,impressions,clicks,cost,currency,conversions"]
    for index in week_indexes:
        generator = random.Random(100 * seed + index)
        for campaign, product, term in list_terms(index):
            impressions = 200 + int(600 * generator.random())
            clicks = int(impressions * (0.01 + 0.004 * len(product) + 0.02 * generator.random()))
            measures = f"{impressions},{clicks},{0.4 * clicks:.2f},EUR,{clicks // 12}"
            lines.append(f"{get_week(index)},{campaign},{product},{term},{measures}")
    return "\n".join(lines) + "\n"


def format_mapped_export(*week_indexes):
    days = [get_week(index) + timedelta(days=offset) for index in week_indexes for offset in range(7)]
    return MAPPED_HEADER + "".join(
        f"{day},red boots,{30 + day.day},{day.day % 4}\n{day},light tent,20,1\n" for day in days
    )


def format_google_export():
    rows = "".join(
        f"{term},Exact match,{campaign},{product},{90 + len(term)},{len(term) % 5},EUR,1.50\n"
        for campaign, product, term in list_terms(0)[:6]
    )
    title = 'Search terms report\n"October 1, 2026 - October 30, 2026"\n'
    return f"{title}Search term,Match type,Campaign,Ad group,Impr.,Clicks,Currency code,Cost\n{rows}"


INBOX_FILES = {
    "weeks-0-3.csv": format_weekly_export(0, 1, 2, 3),
    "notes.csv": "colour,size\nred,9\n",  # Refused.
    "week-4.csv": format_weekly_export(4),
    "week-5.csv": format_weekly_export(5),
}
OTHER_FILES = {
    "partner.csv": format_mapped_export(0, 1, 2, 3),
    "google.csv": format_google_export(),
    "bids.csv": "term,advertiser,bid\n"
    + "".join(f"{term},{campaign} shop,0.8\n" for campaign, _, term in list_terms(0)),
    "predictions.csv": "week,term,method_name,predicted_ctr\n"
    + "".join(f"{get_week(2)},{term},flat,0.04\n" for *_, term in list_terms(0)),
    "week-4-draft.csv": format_weekly_export(4, seed=1),
    "mistake.csv": format_weekly_export(2, seed=2),
    "market.csv": "search,ad,bid,clickability\nboots,a,1.25,0.05\nboots,b,2.5,0.03\nboots,c,0.75,0.12\n",
}


class WebhookHandler(BaseHTTPRequestHandler):
    def do_POST(self):
        self.server.texts.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["text"])
        self.send_response(self.server.status)
        self.end_headers()


@contextmanager
def serve_webhook():
    with HTTPServer(("127.0.0.1", 0), WebhookHandler) as server:
        server.url, server.status, server.texts = f"http://127.0.0.1:{server.server_port}/hook", 200, []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


def write_warehouse(root, server):
    environment = os.environ | {"CTRWH_WEBHOOK_URL": server.url}

    def run_command(arguments, expected_exit_code=0):
        command = [Path(sys.executable).with_name("ctrwh"), *arguments.split(), "--set", "run.settle_seconds=0"]
        assert subprocess.run(command, cwd=root, env=environment).returncode == expected_exit_code

    def add_to_inbox(*names):
        for name in names:
            (root / "inbox" / name).write_text(INBOX_FILES[name], encoding="utf-8")

    (root / "inbox").mkdir(parents=True)
    for name, text in OTHER_FILES.items():
        (root / name).write_text(text, encoding="utf-8")
    run_command("load partner.csv --source partner --map term=phrase --map impressions=views --map clicks=taps")
    run_command("load google.csv bids.csv predictions.csv")
    add_to_inbox("weeks-0-3.csv", "notes.csv")
    run_command("run", expected_exit_code=1)
    run_command("load mistake.csv --source mistake")
    run_command("unload mistake.csv")
    run_command("load week-4-draft.csv")
    add_to_inbox("week-4.csv")
    run_command("run")
    run_command("replay --market market.csv --episodes 20 --replications 2 --slots 2")
    server.status = 503
    add_to_inbox("week-5.csv")
    run_command("run", expected_exit_code=3)


def run_queries(warehouse):
    """Return the sorted rows of each of `QUERIES`, as JSON values."""
    results = {name: warehouse.sql(f"from ({query}) order by all").rows() for name, query in QUERIES.items()}
    return json.loads(json.dumps(results, default=str))


def main():
    import ctrwh

    with tempfile.TemporaryDirectory() as directory, serve_webhook() as server:
        root = Path(directory, "shop")
        write_warehouse(root, server)
        for name in ("data", "runs"):
            shutil.copytree(root / name, FIXTURE_DIRECTORY / name)
        results = run_queries(ctrwh.open(root))
    (FIXTURE_DIRECTORY / "expected.json").write_text(json.dumps(results, ensure_ascii=False) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main()
