"""The directories of sql/ depend on each other in one direction."""

from ctrwh.models.library import read_models
from ctrwh.models.model import BUILT_IN_PREFIX, INPUT_PREFIX

DIRECTORY_ORDER = [
    *("macros", "catalog", "sources", "loading", "staging", "terms", "hierarchy", "rollups", "predictions", "pooled"),
    *("evaluation", "paper", "alerts", "recommendations", "auction", "reporting"),
]


def get_directory_index(model):
    return DIRECTORY_ORDER.index(model.file.removeprefix(BUILT_IN_PREFIX).split("/")[0])


def test_each_directory_reads_only_declared_tables_of_earlier_directories(warehouse):
    models = read_models(warehouse.project)
    reads = [
        (model, table)
        for model in models.values()
        for table in model.reads
        if table != "settings" and not table.startswith(INPUT_PREFIX)
    ]
    assert len(reads) > 100
    assert [(model.file, table) for model, table in reads if table not in models] == []
    assert [
        (model.file, table) for model, table in reads if get_directory_index(models[table]) > get_directory_index(model)
    ] == []
