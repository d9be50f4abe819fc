"""Methods 0 to 10: a case worked on paper, and a plain reference on random markets."""

import math
import tempfile
from collections import defaultdict
from datetime import date, timedelta
from pathlib import Path
from statistics import mean

import polars as pl
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ctrwh

MONDAY = date(2026, 1, 5)
LEVELS = ["level1", "level2", "level3", "level4"]
TREE = {f"t{n}": (f"a{n // 2}", f"b{n // 4}", f"c{n // 6 if n < 4 else n // 4}", f"d{n // 8}") for n in range(12)}
BUCKETS = {"all": (0, math.inf), "novel": (0, 0), "B1": (0, 10), "B2": (11, 50), "B3": (51, math.inf)}
TABLES = {
    "term_weeks": "week, term",
    "cluster_weeks": "week, level, cluster",
    "predictions": "week, term, method",
    "method_errors": "method, bucket",
}

markets = st.lists(
    st.tuples(
        st.integers(0, 4), st.sampled_from(sorted(TREE)), st.sampled_from([0, 1, 3, 10, 11, 50, 400]), st.integers(0, 4)
    ),
    min_size=12,
    max_size=60,
)


def write_rows(directory, name, rows):
    path = Path(directory, f"{name}.parquet")
    rows = [(MONDAY + timedelta(weeks=week), *rest) for week, *rest in rows]
    pl.DataFrame(rows, schema=["week", "term", "impressions", "clicks"], orient="row").write_parquet(path)
    return path


def create_warehouse(directory, rows, tree=TREE, **setting_values):
    warehouse = ctrwh.open(directory, {"pooled.enabled": False, **setting_values})
    warehouse.root.mkdir(exist_ok=True)
    paths = pl.DataFrame([(term, *path) for term, path in tree.items()], schema=["term", *LEVELS], orient="row")
    paths.write_parquet(warehouse.root / "tree.parquet")
    warehouse.load(warehouse.root / "tree.parquet", write_rows(directory, "rows", rows))
    warehouse.build(list(TABLES), skip_checks=True)
    return warehouse


def compute_reference_predictions(rows):
    """{(week, term): (impressions, clicks, reference impressions, the eleven predictions)}, by the definitions."""
    totals = defaultdict(lambda: [0, 0])
    for week, term, impressions, clicks in rows:
        totals[week, term][0] += impressions
        totals[week, term][1] += clicks
    totals = {key: counts for key, counts in totals.items() if counts[0]}
    return {
        (week, term): (*counts, before.get(term, [0])[0], compute_reference_rates(term, before))
        for (week, term), counts in totals.items()
        if (before := {other: counts for (when, other), counts in totals.items() if when == week - 1})
    }


def compute_reference_rates(term, before):
    def rate(terms):
        terms = [member for member in terms if member in before]
        return (
            sum(before[member][1] for member in terms) / sum(before[member][0] for member in terms) if terms else None
        )

    def decile(of):
        volumes = [counts[0] for counts in before.values()]
        return 10 * sum(volume for volume in volumes if volume < before[of][0]) // sum(volumes)

    def blend(rates):
        known = [(0.5**height, value) for height, value in enumerate(rates) if value is not None]
        return sum(weight * value for weight, value in known) / sum(weight for weight, _ in known) if known else overall

    overall = rate(before)
    clusters = [[other for other in TREE if TREE[other][level] == TREE[term][level]] for level in range(4)]
    without = [None, *(rate(set(cluster) - {term}) for cluster in clusters)]
    within = [rate([term]), *map(rate, clusters)]
    by_decile = rate(other for other in before if decile(other) == decile(term)) if term in before else overall
    return [0, overall, by_decile, *(blend(without[:n]) for n in (3, 4, 5)), *(blend(within[:n]) for n in range(1, 6))]


def compute_reference_errors(predictions):
    scores = {}
    for bucket, (low, high) in BUCKETS.items():
        for method in range(11):
            weeks, deviances = defaultdict(list), []
            for (week, _), (impressions, clicks, volume, rates) in predictions.items():
                if low <= volume <= high:
                    weeks[week].append(abs(rates[method] * impressions - clicks) / (clicks + 1))
                    floored = max(rates[method], 0.0001) * impressions
                    deviances.append(2 * ((clicks and clicks * math.log(clicks / floored)) - clicks + floored))
            if weeks:
                scores[method, bucket] = mean(map(mean, weeks.values())), mean(deviances), len(deviances)
    return scores


def assert_same_tables(first, second):
    from polars.testing import assert_frame_equal

    for table, grain in TABLES.items():
        assert_frame_equal(
            *(warehouse.sql(f"from {table} order by {grain}") for warehouse in (first, second)), rel_tol=1e-9
        )


def test_a_case_worked_on_paper(tmp_path):
    tree = {"red": ("a", "b", "c", "d"), "blue": ("a", "b", "c", "d"), "big": ("e", "b", "c", "d")}
    tree["new"] = ("f", "g", "h", "d")
    rows = [(0, "red", 10, 2), (0, "blue", 10, 0), (0, "big", 80, 8), (1, "red", 20, 3), (1, "new", 10, 0)]
    warehouse = create_warehouse(tmp_path, rows, tree)

    frame = warehouse.sql("select term, method, predicted_ctr from predictions")
    predicted = {(term, method): value for term, method, value in frame.rows()}
    assert predicted["red", 1] == pytest.approx(10 / 100)
    assert predicted["red", 2] == pytest.approx(2 / 20)  # Red and blue have one volume, so they share a decile.
    assert predicted["red", 3] == pytest.approx((0.5 * 0 / 10 + 0.25 * 8 / 90) / 0.75)
    assert predicted["red", 6] == pytest.approx(2 / 10)
    assert predicted["red", 8] == pytest.approx((2 / 10 + 0.5 * 2 / 20 + 0.25 * 10 / 100) / 1.75)
    assert predicted["new", 6] == predicted["new", 9] == predicted["new", 10] == pytest.approx(0.1)

    scores = warehouse.sql("select mean_error, calibration from method_errors where method = 6 and bucket = 'all'")
    assert scores.row(0) == pytest.approx(((abs(4 - 3) / 4 + abs(1 - 0) / 1) / 2, (4 + 1) / 3))


def test_levels_that_a_hierarchy_lacks_drop_out_of_every_blend(tmp_path):
    rows = [(0, "one", 1, 0), (0, "two", 2, 1), (0, "ten", 10, 3), *((1, term, 5, 1) for term in ("one", "two", "ten"))]
    warehouse = create_warehouse(tmp_path, rows, dict.fromkeys(["one", "two", "ten"], ("a", "b", None, None)))
    rates = dict(warehouse.sql("select term, list(predicted_ctr order by method) from predictions group by 1").rows())
    for term, others_rate in {"one": 4 / 12, "two": 3 / 11, "ten": 1 / 3}.items():
        assert rates[term][3:6] == pytest.approx([others_rate] * 3)
        assert rates[term][8] == rates[term][9] == rates[term][10]


def test_the_weights_are_a_setting(tmp_path):
    rows = [(0, "t0", 10, 2), (0, "t1", 30, 0), (1, "t0", 5, 1)]
    warehouse = create_warehouse(tmp_path, rows, **{"blend.weights": [1, 1, 0, 0, 0]})
    assert warehouse.sql("select predicted_ctr from predictions where method = 10").item() == pytest.approx(0.125)


@settings(max_examples=6, phases=[Phase.generate])
@given(markets)
def test_every_method_equals_the_reference_and_counts_are_conserved(rows):
    with tempfile.TemporaryDirectory() as directory:
        warehouse = create_warehouse(directory, rows)
        expected = compute_reference_predictions(rows)
        frame = warehouse.sql("select week, term, list(predicted_ctr order by method) from predictions group by all")
        assert {((week - MONDAY).days // 7, term): rates for week, term, rates in frame.rows()} == {
            key: pytest.approx(values[3], abs=1e-12) for key, values in expected.items()
        }
        scores = warehouse.sql("select method, bucket, mean_error, deviance, term_weeks from method_errors")
        assert {row[:2]: row[2:] for row in scores.rows()} == {
            key: pytest.approx(values, abs=1e-9) for key, values in compute_reference_errors(expected).items()
        }
        totals = sum(row[2] for row in rows), sum(row[3] for row in rows)
        for table in ["term_weeks", *(f"cluster_weeks where level = {level}" for level in (1, 2, 3, 4))]:
            assert warehouse.sql(f"select impressions, clicks from {table}").sum().row(0) == totals


@settings(max_examples=3, phases=[Phase.generate])
@given(markets, st.data())
def test_order_of_rows_and_of_loads_and_restating_a_week_change_nothing(rows, data):
    with tempfile.TemporaryDirectory() as directory:
        at_once = create_warehouse(Path(directory, "at once"), data.draw(st.permutations(rows)))
        first, *others = data.draw(st.permutations(sorted({row[0] for row in rows})))
        weeks = {week: [row for row in rows if row[0] == week] for week in [first, *others]}
        in_steps = create_warehouse(Path(directory, "in steps"), [(*row[:2], row[2] + 1, 0) for row in weeks[first]])
        for week in [*others, first]:
            in_steps.load(write_rows(directory, f"week {week}", weeks[week]), replace=week == first)
            in_steps.build(list(TABLES), skip_checks=True)
        assert_same_tables(at_once, in_steps)


@pytest.mark.parametrize(
    ("rows", "scored"),
    [
        ([(0, "t0", 5, 1)], []),
        ([(0, "t0", 5, 1), (2, "t0", 5, 1), (3, "t1", 5, 1)], [3]),
        ([(0, "t0", 5, 0), (1, "t0", 5, 0)], [1]),
    ],
    ids=["one week", "a gap", "no clicks"],
)
def test_thin_data_runs_every_model(warehouse, cli, rows, scored):
    assert cli("load", write_rows(warehouse.root, "rows", rows)).code == 0
    assert cli("build", "--skip-checks").code == 0
    assert cli("evaluate").code == 0
    weeks = warehouse.sql("select distinct week from predictions order by week")["week"]
    assert [(week - MONDAY).days // 7 for week in weeks] == scored
