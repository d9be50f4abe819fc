"""What may inform a prediction, and that the order of loading never shows."""

from datetime import timedelta

import polars as pl
import pytest
from estimation_cases import TABLES, build_warehouse, generate_marketplace, get_week, load_rows
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from polars.testing import assert_frame_equal

import ctrwh
from ctrwh.engines.duckdb_engine import DuckDBEngine
from ctrwh.estimation import regression
from ctrwh.execution.session import Session

WEEK_COUNT = 9
ROWS, TREE = generate_marketplace(week_count=WEEK_COUNT)
COMPARED_TABLES = [*TABLES, "clickability", "position_bias", "pooled_parameters"]


def read_table(warehouse, name, where="true"):
    return warehouse.sql(f"from {name} where {where} order by all")


def assert_same_tables(one, other, names=COMPARED_TABLES, where="true"):
    for name in names:
        assert len(read_table(one, name, where))
        assert_frame_equal(read_table(one, name, where), read_table(other, name, where), rel_tol=1e-5, abs_tol=1e-9)


def select_week(index, rows=ROWS):
    return rows.filter(week=get_week(index))


def make_period(rows, first, last):
    return rows.drop("week").with_columns(start_date=first, end_date=last)


@pytest.fixture(scope="module")
def full_build(tmp_path_factory):
    return build_warehouse(tmp_path_factory.mktemp("full_build") / "w", ROWS, TREE, tables=COMPARED_TABLES)


@pytest.mark.parametrize("first", [1, 4, 7])  # On fit dates, and between two.
def test_no_prediction_reads_a_click_of_its_own_week_or_later(full_build, tmp_path, first):
    later = pl.col("week") >= get_week(first)
    other_clicks = pl.when(later).then(pl.col("impressions") // 2 // (3 - pl.col("position"))).otherwise("clicks")
    changed = build_warehouse(tmp_path / "w", ROWS.with_columns(clicks=other_clicks), TREE)
    predictions = [
        "(select week, term, method, predicted_ctr from predictions)",
        "pooled.predictions",
        "(select week, term_id, expected_clicks, expected_variance from pooled.expected_clicks)",
    ]
    assert_same_tables(full_build, changed, predictions, f"week <= '{get_week(first)}'")
    assert read_table(full_build, "predictions")["method"].n_unique() == 12
    before, after = (
        read_table(each, "pooled.predictions", f"week = '{get_week(first + 1)}'") for each in (full_build, changed)
    )
    assert after["predicted_ctr"].mean() > 1.1 * before["predicted_ctr"].mean()


@settings(max_examples=2, phases=[Phase.generate])
@given(
    st.sets(st.integers(0, WEEK_COUNT - 1), min_size=1, max_size=2), st.sets(st.integers(3, WEEK_COUNT - 1), max_size=2)
)
def test_late_and_restated_weeks_give_the_tables_of_a_full_build(full_build, tmp_path_factory, late, restated):
    is_late, is_restated = (pl.col("week").is_in([get_week(each) for each in weeks]) for weeks in (late, restated))
    start = ROWS.filter(~is_late).with_columns(clicks=pl.when(is_restated).then(0).otherwise("clicks"))
    warehouse = build_warehouse(tmp_path_factory.mktemp("late") / "w", start, TREE, tables=COMPARED_TABLES)
    for index in late | restated:
        load_rows(warehouse, f"week-{index}", select_week(index), replace=True)
    warehouse.build(COMPARED_TABLES, skip_checks=True)
    assert_same_tables(full_build, warehouse)


def test_new_week_reads_only_the_last_few_and_can_be_withdrawn(full_build, tmp_path, monkeypatch):
    warehouse = build_warehouse(tmp_path / "w", ROWS.filter(pl.col("week") < get_week(7)), TREE, tables=COMPARED_TABLES)
    starts, bind_step = set(), Session.bind_step

    def record_start(session, path, /, **arguments):
        if path.endswith(("decayed_sums", "ad_sums")):
            starts.add(arguments["since"])
        return bind_step(session, path, **arguments)

    monkeypatch.setattr(Session, "bind_step", record_start)
    load_rows(warehouse, "new", ROWS.filter(pl.col("week") >= get_week(7)))
    warehouse.build(COMPARED_TABLES, skip_checks=True)
    assert min(starts) > get_week(4)
    assert_same_tables(full_build, warehouse)

    extra = load_rows(
        warehouse,
        "extra",
        ROWS.with_columns(pl.col("week") + timedelta(weeks=WEEK_COUNT)).filter(pl.col("week") < get_week(13)),
    )
    warehouse.build(COMPARED_TABLES, skip_checks=True)
    warehouse.unload(extra)
    warehouse.build(COMPARED_TABLES, skip_checks=True)
    assert_same_tables(full_build, warehouse)


def test_large_account_taken_a_week_at_a_time_gives_the_same(full_build, tmp_path, monkeypatch):
    monkeypatch.setattr(DuckDBEngine, "batch_row_limit", 10)
    assert_same_tables(
        full_build, build_warehouse(tmp_path / "w", ROWS, TREE, tables=["pooled.predictions"]), ["pooled.predictions"]
    )


def test_backtest_remakes_the_forecast_that_was_issued(full_build, tmp_path):
    earlier = build_warehouse(tmp_path / "w", ROWS.filter(pl.col("week") < get_week(8)), TREE, tables=["forecast"])
    clicks = select_week(8).filter(position=1).select("term", "clicks")
    errors = earlier.sql("from forecast").join(clicks, on="term", how="left").fill_null(0)
    previous = select_week(7).filter(position=1).select("term", naive="clicks")
    errors = errors.join(previous, on="term", how="left").fill_null(0)
    [week] = full_build.backtest(1, recommendations=False).forecasts.to_dicts()
    assert (week["week"], week["clicks"]) == (get_week(8), clicks["clicks"].sum())
    assert week["expected_clicks"] == pytest.approx(errors["expected_clicks"].sum(), rel=1e-5)
    for column, forecast in (("rmse", "expected_clicks"), ("naive_rmse", "naive")):
        assert week[column] == pytest.approx(((errors[forecast] - errors["clicks"]) ** 2).mean() ** 0.5, rel=1e-4)


def test_sampled_fit_predicts_every_term_and_nearly_the_same(full_build, tmp_path, monkeypatch):
    monkeypatch.setattr(regression, "SAMPLE_SIZE", 120)
    sampled = build_warehouse(tmp_path / "w", ROWS, TREE, tables=["pooled.predictions"])
    ratio = (
        read_table(sampled, "pooled.predictions")["predicted_ctr"]
        / read_table(full_build, "pooled.predictions")["predicted_ctr"]
    )
    assert 0 < (ratio - 1).abs().mean() < 0.08


def test_period_informs_only_the_weeks_after_its_end_and_undated_rows_only_the_forecast(full_build, tmp_path):
    clicked = select_week(0).with_columns(clicks=pl.col("impressions") // 2)
    warehouse = build_warehouse(tmp_path / "w", ROWS, TREE)
    load_rows(warehouse, "undated", clicked.drop("week"), source="undated", add=True)
    warehouse.build(TABLES, skip_checks=True)
    assert_same_tables(full_build, warehouse, ["pooled.predictions"])
    ratios = read_table(warehouse, "forecast")["ctr"] / read_table(full_build, "forecast")["ctr"]
    assert (ratios - 1).abs().mean() > 0.02

    load_rows(
        warehouse, "period", make_period(clicked, get_week(0), get_week(3)), source="monthly", add=True
    )  # It ends on week 3's first day.
    warehouse.build(TABLES, skip_checks=True)
    assert_same_tables(full_build, warehouse, ["pooled.predictions"], f"week <= '{get_week(3)}'")
    after = [
        read_table(each, "pooled.predictions", f"week = '{get_week(4)}'")["predicted_ctr"]
        for each in (full_build, warehouse)
    ]
    assert (after[1] / after[0] - 1).abs().mean() > 0.02


def test_one_dateless_export_gives_a_smoothed_rate_for_every_term(tmp_path):
    rows = select_week(0).filter(position=1).select("term", "impressions", "clicks")
    forecast = build_warehouse(tmp_path / "w", rows, TREE, tables=["forecast"]).sql("from forecast")
    assert len(forecast) == len(TREE)
    assert forecast["week"].is_null().all()
    assert forecast["ctr_low"].min() > 0
    joined = forecast.join(rows, on="term").with_columns(observed=pl.col("clicks") / pl.col("impressions"))
    assert joined["ctr"].std() < joined["observed"].std()
    largest = joined.top_k(1, by="clicks")
    assert largest["ctr"].item() == pytest.approx(largest["observed"].item(), rel=0.2)


def test_forecast_follows_the_last_period_at_its_weekly_pace(tmp_path):
    rows = make_period(select_week(0).filter(position=1), get_week(0), get_week(4) - timedelta(1)).with_columns(
        impressions=400, clicks=9
    )
    forecast = build_warehouse(tmp_path / "w", rows, tables=["forecast"]).sql(
        "select distinct week, round(expected_impressions, 3) from forecast where expected_impressions > 0"
    )
    assert forecast.rows() == [(get_week(4), pytest.approx(100))]


def test_forecast_reads_nothing_of_its_own_unfinished_week(full_build, tmp_path):
    monday = select_week(0).drop("week").with_columns(date=get_week(WEEK_COUNT), clicks=pl.col("impressions"))
    assert_same_tables(
        full_build, build_warehouse(tmp_path / "w", ROWS, TREE, monday, tables=["forecast"]), ["forecast"]
    )


def test_each_forecast_is_stored_once_and_compared_with_the_outcome(tmp_path):
    warehouse = build_warehouse(tmp_path / "w", select_week(0), TREE, tables=["forecast", "issued_forecasts"])
    first = warehouse.sql("select term, ctr from forecast where expected_impressions > 0 order by term")
    warehouse.build(["issued_forecasts"], full=True, skip_checks=True)
    load_rows(warehouse, "next", select_week(1))
    warehouse.build(["issued_forecasts"], skip_checks=True)
    issued = warehouse.sql("select week, issue, sum(clicks) from issued_forecasts group by all order by all")
    clicks = select_week(1).filter(position=1).join(first, on="term")["clicks"].sum()
    assert issued.rows() == [(get_week(1), 1, clicks), (get_week(2), 1, None)]
    stored = warehouse.sql("select term, ctr from issued_forecasts where week = ? order by term", [get_week(1)])
    assert_frame_equal(stored, first, check_dtypes=False)


def test_terms_with_no_recent_traffic_are_forecast_but_not_stored(tmp_path):
    late_rows = select_week(1).filter(term="term 1").with_columns(week=get_week(40), position=1)
    warehouse = build_warehouse(
        tmp_path / "w", select_week(0), late_rows, TREE, tables=["forecast", "issued_forecasts"]
    )
    assert len(read_table(warehouse, "forecast")) == len(TREE)
    assert read_table(warehouse, "issued_forecasts")["term"].to_list() == ["term 1"]


def test_disabled_method_leaves_its_tables_empty(tmp_path):
    warehouse = build_warehouse(
        tmp_path / "w",
        ROWS,
        TREE,
        tables=[*COMPARED_TABLES, "method_ranking", "conversion_estimates"],
        settings={"pooled.enabled": False},
    )
    assert warehouse.sql("select max(method), max(versus) from method_ranking").row(0) == (10, 10)
    assert warehouse.sql("select max(method) from predictions").item() == 10
    assert read_table(warehouse, "forecast").is_empty()
    with pytest.raises(ctrwh.CtrwhError, match=r"pooled\.enabled off"):
        warehouse.predict("term 1")


def test_ads_that_never_move_identify_no_position_bias(tmp_path, capsys):
    rows = select_week(0).with_columns(advertiser=pl.col("position").cast(str))
    warehouse = build_warehouse(tmp_path / "w", rows, tables=["position_bias"])
    assert warehouse.sql("select position, bias from position_bias order by 1").rows() == [(1, 1), (2, None)]
    assert "Too few ads" in capsys.readouterr().err


@pytest.mark.parametrize(
    "change",
    [
        {"clicks": 0},
        {"clicks": pl.col("impressions") * 2},
        {"impressions": pl.col("impressions") * 10**7, "clicks": pl.col("clicks") * 10**7},
        {"term": pl.lit("one"), "ad": pl.col("term")},
        {"position": pl.col("position") + 1},
        {"week": pl.when(week=get_week(2)).then(get_week(900)).otherwise("week")},
    ],
    ids=["no clicks", "more clicks than impressions", "huge", "one term", "nothing in scope", "a long gap"],
)
def test_degenerate_accounts_get_valid_rates(tmp_path, change):
    rows = ROWS.filter(pl.col("week") < get_week(3)).with_columns(**change)
    warehouse = build_warehouse(tmp_path / "w", rows, TREE, tables=["forecast", "clickability"])
    forecast = read_table(warehouse, "forecast")
    assert forecast.select(pl.col("ctr").is_between("ctr_low", "ctr_high") & (pl.col("ctr_high") < 1)).to_series().all()
    observed = min(rows["clicks"].sum() / rows["impressions"].sum(), 1)
    assert forecast["ctr"].mean() == pytest.approx(observed, rel=0.6, abs=0.001)
    assert read_table(warehouse, "clickability")["clickability"].is_between(0, 1).all()
