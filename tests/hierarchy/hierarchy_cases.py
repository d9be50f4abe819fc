"""Small synthetic accounts, and the steps that the hierarchy's tests share."""

from datetime import date, timedelta
from itertools import pairwise, product

import polars as pl

from ctrwh.execution.session import Relation, open_session
from ctrwh.hierarchy.lookup import look_up_terms

LEVELS = ["level1", "level2", "level3", "level4"]
TABLES = ["term_clusters", "clusters", "terms", "hierarchy.term_paths", "hierarchy.word_index"]
GOODS = ["boots", "kettle", "guitar", "tent", "printer", "necklace", "mower", "camera", "sofa", "drill"]
SHOP = [f"{good}{kind} {good} {good}{kind}{detail}" for good, kind, detail in product(GOODS, "abc", "wxyz")]


def make_week(terms, week=0, **columns):
    day = date(2026, 1, 5) + timedelta(weeks=week)
    rows = pl.DataFrame({"term": terms, **columns})
    return (
        pl.DataFrame({"week": [day], "impressions": [10], "clicks": [1]})
        .drop(columns, strict=False)
        .join(rows, how="cross")
    )


def load_rows(warehouse, rows, **options):
    warehouse.root.mkdir(exist_ok=True)
    path = warehouse.root / f"file-{len(warehouse.project.read_store().loads)}.parquet"
    rows.write_parquet(path)
    warehouse.load(path, **options)
    return path


def build_tree(warehouse, **options):
    warehouse.build(TABLES, skip_checks=True, **options)
    return warehouse.sql("select * exclude (term_id) from term_clusters order by term")


def get_path(paths, term):
    return paths.filter(term=term).select(LEVELS).row(0)


def assert_nested(paths):
    assert paths["term"].is_unique().all()
    for child, parent in pairwise(LEVELS):
        assert paths.group_by(child).agg(pl.col(parent).n_unique())[parent].max() == 1


def compute_purity(paths, level, truth):
    """The share of terms that agree on `truth` with the most of their cluster."""
    counts = paths.group_by(level, truth).len()
    return counts.group_by(level).agg(pl.max("len"))["len"].sum() / len(paths)


def look_up_texts(warehouse, texts):
    """Each text's origin, the terms of its level-1 cluster, and its neighbours with the nearest first."""
    with open_session(warehouse.project) as session:
        imported = session.import_rows(pl.DataFrame({"term": texts}))
        terms = Relation(f"(select stable_hash(term) as term_id, term from {imported})")
        lookup = look_up_terms(session, terms)
        rows = session.fetch_rows(f"""
            select queried.term, paths.origin,
                (from hierarchy.term_paths as known join terms using (term_id)
                    select list(term order by term) where known.cluster1 = paths.cluster1),
                (from {lookup.neighbours} as near
                    select list(neighbour order by similarity desc, neighbour) where near.term_id = queried.term_id)
            from {terms} as queried join {lookup.paths} as paths using (term_id)
        """)
    assert len(rows) == len(texts)
    return {term: (origin, members, neighbours) for term, origin, members, neighbours in rows}
