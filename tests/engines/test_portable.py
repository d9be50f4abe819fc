"""Every query that a build runs keeps to the SQL that means the same on Spark."""

from collections import defaultdict

import pytest

import ctrwh
from ctrwh.core.settings import Settings
from ctrwh.core.sql import quote_table
from ctrwh.engines.spark_translation import UNPORTABLE_FUNCTIONS, Translator, find_unportable_constructs
from ctrwh.models.compiler import Compiler
from ctrwh.models.graph import Graph
from ctrwh.models.library import read_models


@pytest.fixture(scope="module")
def models(tmp_path_factory):
    return read_models(ctrwh.open(tmp_path_factory.mktemp("empty")).project)


@pytest.fixture(scope="module")
def translator(models):
    return Translator(Graph(models, ctrwh.open().project.settings).macros)


def test_the_built_in_models_are_portable(models, translator):
    found = {}
    graph = Graph(models, Settings())
    for name in graph.models:
        for model in (models[name], *graph.steps[name]):
            query = translator.expand_macros(Compiler(models).compile_model(model, quote_table, defaultdict(int, _=0)))
            found[model.file] = list(find_unportable_constructs(query))
            assert translator.generate_spark_sql(query)
    assert len(found) > 30
    assert {file: reasons for file, reasons in found.items() if reasons} == {}


@pytest.mark.parametrize(
    "sql",
    [
        *(f"select {name}(a) from t" for name in UNPORTABLE_FUNCTIONS),
        "select arg_max(a, b) from t",
        "select cast(rate(a, b) as int) from t",
        "select regexp_replace(a, 'x', '') from t",
        "select quantile_cont(a, 0.5) from t",
        "select grouping(a, b) from t group by cube (a, b)",
        "from t union all by name from u",
        "select * replace (1 as a) from t union all from u",
        "unpivot t on a, b",
        "from t asof join u on t.a >= u.a",
    ],
)
def test_sql_that_spark_would_run_differently_is_refused(translator, sql):
    assert list(find_unportable_constructs(translator.expand_macros(sql)))


def test_an_expanded_macro_computes_what_the_macro_does(demo, translator):
    sql = "select 2 / rate(1 + 2, 10 - 4), -poisson_deviance(0.1 + 0.1, 10, 3 - 1), rate_low(0, 2 + 3), rate_high(0, 5)"
    expanded = translator.expand_macros(sql).sql("duckdb")
    assert "rate" not in expanded.lower()
    assert demo.sql(expanded).row(0) == pytest.approx(demo.sql(sql).row(0))
