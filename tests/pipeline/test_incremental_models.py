"""A user's by-week model, built week by week, equals its query run once over everything."""

import random
from datetime import date, timedelta

import pytest
import sqlglot
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import ctrwh
from ctrwh.models.incremental import CrossWeekError, infer_look_backs
from ctrwh.models.model import ALL_WEEKS

# Each transformation maps one or two relations with the columns week, term and n to another.
WINDOW = "select week, term, {function} over ({window}) as n from {{a}} as a"
JOIN = "select {columns} from {{a}} as a {join} {{b}} as b {condition}"
TRANSFORMATIONS = [
    "select week, term, n + 1 as n from {a} as a where n % 3 > 0",
    "select * replace (n * 2 as n) from {a} as a",
    "from {a} as a join (values ('a'), ('b')) as names (term) using (term)",
    "select a.week, names.term, n from (values ('a'), ('z')) as names (term) left join {a} as a using (term)",
    "select week, 'a' as term, sum(n) as n from {a} as a group by all",
    "select week, term, sum(n) as n from {a} as a group by 1, 2",
    "select week, term, sum(n) as n from {a} as a group by rollup (week, term)",
    "select min(week) as week, term, sum(n) as n from {a} as a group by term",
    "select max(week) as week, 'a' as term, count(*) as n from {a} as a",
    "select week + 7 as week, term, n from {a} as a",
    "select distinct on (term) week, term, n from {a} as a order by term, week, n",
    "select distinct on (week) week, term, n from {a} as a order by week, term, n",
    "select week, term, n from {a} as a order by n, week, term limit 4",
    "select week, term, n from {a} as a qualify rank() over (partition by week order by n) = 1",
    "select week, term, n from {a} as a where week = (select max(week) from {b} as b)",
    "select week, term, n from {a} as a where term in (select term from {b} as b where n > 5)",
    "select week, term, (select sum(n) from {b} as b where b.week = a.week) as n from {a} as a",
    "select week, term, (select sum(n) from {b} as b where b.week < a.week) as n from {a} as a",
    "select week, term, n from {a} as a where not exists (from {b} as b where b.week > a.week and b.term = a.term)",
    "select week, term, n from {a} as a union all select week, term, n from {b} as b",
    "select week, term, n from {a} as a except select week - 7, term, n from {b} as b",
    "select week, term, n from {a} as a union all select date '2020-01-06', 'a', 1",
    "with first as (from {a} as a), second as (from first where n > 1) from second",
    *(
        WINDOW.format(function=function, window=window)
        for function, window in [
            ("sum(n)", "partition by week"),
            ("sum(n)", "partition by term"),
            ("sum(n)", "partition by term order by week"),
            ("sum(n)", "partition by term order by week desc"),
            ("sum(n)", "partition by term order by week, n rows 1 preceding"),
            ("sum(n)", "partition by term order by week range interval 14 days preceding"),
            ("sum(n)", "order by week range between interval 7 days preceding and interval 7 days following"),
            ("lag(n)", "partition by term order by week, n"),
            ("lead(n)", "partition by term order by week, n"),
        ]
    ),
    *(
        JOIN.format(columns=columns, join=join, condition=condition)
        for columns, join, condition in [
            ("week, term, a.n + b.n as n", "join", "using (week, term)"),
            ("week, term, b.n", "full join", "using (week, term)"),
            ("b.week, a.term, a.n", "left join", "on a.week = b.week and a.n = b.n"),
            ("a.week, term, b.n", "join", "using (term)"),
            ("a.week, a.term, b.n", "left join", "on b.week = a.week - 7 and a.term = b.term"),
            ("a.week, a.term, b.n", "left join", "on b.week = a.week + 7 and a.term = b.term"),
            ("a.week, a.term, b.n", "join", "on b.week between a.week - 14 and a.week and a.term = b.term"),
            ("a.week, a.term, b.n", "join", "on b.week = a.week or a.n = b.n"),
            ("a.*", "anti join", "on b.week < a.week and a.term = b.term"),
        ]
    ),
]
BASE_MODELS = {
    "clicks": "select week, term, clicks as n from performance",
    "views": "select week, term, impressions as n from performance where clicks > 2",
}


def apply_transformation(template, first, second):
    return f"({template.format(a=first, b=second)})"


transformations = st.sampled_from(TRANSFORMATIONS)
tables = st.sampled_from(sorted(BASE_MODELS))
simple_queries = st.builds(apply_transformation, transformations, tables, tables)
queries = st.builds(apply_transformation, transformations, simple_queries, tables | simple_queries)


def infer(query):
    columns = dict.fromkeys(BASE_MODELS, ("week", "term", "n"))
    return infer_look_backs(sqlglot.parse_one(query, "duckdb"), columns, BASE_MODELS)


def build_header(query):
    """Declare exactly the look-back that the analysis asks for, so that an underestimate gives wrong rows."""
    try:
        look_backs = {table: "all" if count == ALL_WEEKS else count for table, count in infer(query).items() if count}
    except CrossWeekError:
        look_backs = {}
    return "-- kind: by week\n" + "".join(f"-- looks back: {table} {count}\n" for table, count in look_backs.items())


def assert_week_by_week_equals_whole(directory, model_queries):
    warehouse, generator = ctrwh.open(directory), random.Random(0)
    (directory / "sql").mkdir()
    models = BASE_MODELS | {f"model_{index}": query[1:-1] for index, query in enumerate(model_queries)}
    for name, query in models.items():
        (directory / "sql" / f"{name}.sql").write_text(build_header(query) + query)
    for week_indexes in ([0, 1, 2], [4], [5], [3], [7]):  # One week arrives late, and one never.
        rows = [
            f"{date(2026, 1, 5) + timedelta(weeks=index)},{term},{generator.randint(9, 12)},{generator.randint(0, 8)}\n"
            for index in week_indexes
            for term in generator.sample("abcd", 3)
        ]
        (path := directory / f"week-{week_indexes[0]}.csv").write_text("week,term,impressions,clicks\n" + "".join(rows))
        warehouse.load(path)
        warehouse.build(list(models), skip_checks=True)
    differences = " union all ".join(
        f"select '{name}' from ((from {name} except all ({query})) union all (({query}) except all from {name}))"
        for name, query in models.items()
    )
    assert [models[name] for name in warehouse.sql(differences).to_series().unique()] == []


def test_each_transformation_is_right_week_by_week(tmp_path):
    assert_week_by_week_equals_whole(
        tmp_path, [apply_transformation(each, "clicks", "views") for each in TRANSFORMATIONS]
    )


@settings(max_examples=3, phases=[Phase.generate])
@given(st.lists(queries, min_size=30, max_size=30, unique=True))
def test_generated_queries_are_right_week_by_week(tmp_path_factory, model_queries):
    assert_week_by_week_equals_whole(tmp_path_factory.mktemp("generated"), model_queries)


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("select week, sum(n) from clicks group by week", {"clicks": 0}),
        ("select week, n / sum(n) over (partition by week) from clicks", {"clicks": 0}),
        ("from clicks join views using (week, term)", {"clicks": 0, "views": 0}),
        ("select a.week from clicks a, views b where b.week = add_days(a.week, -14)", {"clicks": 0, "views": 2}),
        (
            "select week, sum(n) over w from clicks window w as (order by week range interval 21 days preceding)",
            {"clicks": 3},
        ),
        ("select week, lag(n) over (partition by term order by week) from clicks", {"clicks": ALL_WEEKS}),
    ],
)
def test_common_queries_are_incremental(query, expected):
    assert infer(query) == expected


def test_the_remedy_is_given_once_and_makes_the_model_incremental(warehouse, cli, add_week, add_model):
    query = "select week, term,\n sum(clicks) over (partition by term order by week) as total from performance"
    add_model("running", "-- kind: by week\n" + query)
    add_model("share", "-- kind: by week\nselect week,\n clicks / sum(clicks) over () as share from performance")
    notices = []
    for index in range(2):
        add_week(index)
        notices.append(cli("build", "running", "share", "--skip-checks").err)
    assert "`-- looks back: performance all`" in notices[0]
    assert "sql/share.sql, line 3: a window" in notices[0]
    assert "incremental" not in notices[1]
    add_model("running", "-- kind: by week\n-- looks back: performance all\n" + query)
    assert "incremental" not in cli("build", "running", "--skip-checks").err
    add_week(2)
    assert warehouse.build("running", skip_checks=True).weeks == [date(2026, 3, 16)]
    assert warehouse.sql("select max(total) from running").item() == 6
