"""Deciding, in each build, whether to rebuild the tree or only to place the new terms into it."""

from dataclasses import dataclass

from ctrwh.core.errors import UsageError
from ctrwh.core.hashing import compute_digest
from ctrwh.core.progress import print_notice
from ctrwh.execution.context import BuildContext
from ctrwh.execution.session import Relation
from ctrwh.hierarchy.clustering import cluster_terms
from ctrwh.hierarchy.labels import compute_labels
from ctrwh.hierarchy.placement import place_terms

STEPS = "hierarchy/steps/maintenance"
FEATURE_STEPS = "hierarchy/steps/features"
REBUILD_GROWTH_FACTOR = 2


@dataclass(frozen=True)
class TreeState:
    """The row of maintenance/tree_state.sql."""

    tree_load_ids: list[int]  # The loads that the tree was built from.
    sizes: list[float]  # The setting `hierarchy.sizes` at that time.
    processed_load_ids: list[int]  # The loads whose terms all have a path.
    first_overlapped: int | None  # The oldest of those with a period that was overlapped, and so was not read.
    report_fingerprint: str  # See `_compute_report_fingerprint`.
    supplied_count: int
    clustered_count: int
    placed_count: int


def update_hierarchy(context: BuildContext) -> None:
    """Give every loaded term a path in the tree under data/, reading only the loads since the last build."""
    sizes = context.settings.hierarchy.sizes
    if sizes != sorted(sizes):
        raise UsageError(f"hierarchy.sizes must rise from level 1 to level 4, not {sizes}.")
    load_ids = [load.load_id for load in context.store.loads if not load.unloaded]
    report_fingerprint = _compute_report_fingerprint(context)

    state = _read_state(context) if context.store.get_parts("tree_basis") else None
    if state is None or context.is_forced:
        _rebuild_tree(context, load_ids)
    else:
        reason = _get_invalidation_reason(context, state, load_ids)
        if reason := reason or _update_placements(context, state, load_ids, report_fingerprint):
            _rebuild_tree(context, load_ids)
            if context.store.get_parts("tree") or context.store.get_parts("placements"):
                print_notice(f"Rebuilt the term hierarchy, because {reason}.")
    if not context.store.get_parts("cluster_labels"):  # Format 1 directories can have a tree without labels.
        context.store_rows("cluster_labels", compute_labels(context))

    processed = context.run_step(f"{STEPS}/load_state", load_ids=load_ids, report_fingerprint=report_fingerprint)
    stored_row = state and (state.processed_load_ids, state.first_overlapped, state.report_fingerprint)
    if context.fetch_rows(processed) != [stored_row]:
        _replace_collection(context, "tree_loads", processed)


def _compute_report_fingerprint(context: BuildContext) -> str:
    """Fingerprint what can change the terms of loads that were already processed: report kinds and re-read files."""
    revisions = [(load.load_id, load.revision) for load in context.store.loads if load.revision]
    return compute_digest(context.settings.load.report_kind, context.store.get_records("report_kinds"), *revisions)


def _read_state(context: BuildContext) -> TreeState:
    return TreeState(**context.fetch_records(context.bind_step(f"{STEPS}/tree_state"))[0])


def _get_invalidation_reason(context: BuildContext, state: TreeState, load_ids: list[int]) -> str | None:
    """Return why the stored tree is invalid, or None if it is valid."""
    changed_ids = set(load_ids) ^ set(state.tree_load_ids)
    if any(load.load_id in changed_ids and load.kind == "hierarchy" for load in context.store.loads):
        return "the supplied hierarchy changed"
    if state.sizes != context.settings.hierarchy.sizes:
        return "hierarchy.sizes changed"
    if changed_ids.intersection(state.tree_load_ids) and state.clustered_count:
        return "a file that it was built from was unloaded"
    return None


def _update_placements(
    context: BuildContext, state: TreeState, load_ids: list[int], report_fingerprint: str
) -> str | None:
    """Place the terms that have no path and return None, or return why the tree must be rebuilt instead."""
    unloaded_ids, placed_count = set(state.processed_load_ids) - set(load_ids), state.placed_count
    if unloaded_ids and placed_count:
        placements = context.run_step(f"{STEPS}/retained_placements")
        placed_count = context.count_rows(placements)
        _replace_collection(context, "placements", placements)
        _replace_collection(context, "tree_evidence", context.run_step(f"{STEPS}/retained_features"))
    if unloaded_ids or state.report_fingerprint != report_fingerprint:  # Rows of older loads may have come into use.
        first_load_id = 0
    elif new_ids := set(load_ids) - set(state.processed_load_ids):
        # A new period can bring an overlapped one back into use, by superseding the period that overlapped it.
        first_load_id = min(new_ids if state.first_overlapped is None else new_ids | {state.first_overlapped})
    else:
        return None
    term_ids = context.run_step(f"{FEATURE_STEPS}/unassigned_ids", first_load_id=first_load_id)
    if new_count := context.count_rows(term_ids):
        base_count = state.supplied_count + state.clustered_count
        if (term_count := base_count + placed_count + new_count) >= REBUILD_GROWTH_FACTOR * base_count:
            return f"the terms have doubled since it was built, from {base_count:,} to {term_count:,}"
        _store_placements(context, term_ids, first_load_id, bool(state.supplied_count), use_catch_all=True)
    return None


def _rebuild_tree(context: BuildContext, load_ids: list[int]) -> None:
    """If most terms are supplied, place the others among them where they match. Cluster all that remain."""
    for collection in ("tree", "placements", "tree_evidence"):
        context.clear_collection(collection)
    term_ids = context.run_step(f"{FEATURE_STEPS}/unassigned_ids", first_load_id=0)
    supplied_count = context.count_rows(context.get_relation("hierarchy.supplied_ids"))
    if 0 < context.count_rows(term_ids) < supplied_count:
        _store_placements(context, term_ids, 0, has_supplied_terms=True, use_catch_all=False)
        term_ids = context.run_step(f"{FEATURE_STEPS}/unassigned_ids", first_load_id=0)
    prefix = "c"
    if context.count_rows(term_ids):
        terms, features = _extract_features(context, term_ids, 0)
        paths = cluster_terms(context, terms, features, context.settings.hierarchy.sizes)
        context.store_rows("tree", paths)
        _store_features(context, features, paths)
        while supplied_count and context.count_rows(context.bind_step(f"{STEPS}/name_collisions", prefix=prefix)):
            prefix += "c"
    _replace_collection(context, "cluster_labels", compute_labels(context))
    _replace_collection(
        context, "tree_basis", context.run_step(f"{STEPS}/tree_basis", load_ids=load_ids, prefix=prefix)
    )


def _store_placements(
    context: BuildContext, term_ids: Relation, first_load_id: int, has_supplied_terms: bool, use_catch_all: bool
) -> None:
    # The supplied terms' features are extracted only when a term first has to be placed among them.
    if has_supplied_terms and not context.count_rows(context.bind_step(f"{STEPS}/supplied_features")):
        supplied = context.run_step(f"{FEATURE_STEPS}/supplied_terms")
        features = context.run_step(f"{FEATURE_STEPS}/term_features", terms=supplied, first_load_id=0)
        _store_features(context, features, supplied, is_supplied=True)
    terms, features = _extract_features(context, term_ids, first_load_id)
    paths = place_terms(context, terms, features, use_catch_all)
    context.store_rows("placements", paths)
    _store_features(context, features, paths)


def _extract_features(context: BuildContext, term_ids: Relation, first_load_id: int) -> tuple[Relation, Relation]:
    """Return the texts of `term_ids`, and their features."""
    terms = context.run_step(f"{FEATURE_STEPS}/term_texts", term_ids=term_ids, first_load_id=first_load_id)
    return terms, context.run_step(f"{FEATURE_STEPS}/term_features", terms=terms, first_load_id=first_load_id)


def _store_features(context: BuildContext, features: Relation, paths: Relation, is_supplied: bool = False) -> None:
    rows = context.run_step(f"{FEATURE_STEPS}/feature_index", features=features, paths=paths, is_supplied=is_supplied)
    context.store_rows("tree_evidence", rows)


def _replace_collection(context: BuildContext, collection: str, table: Relation) -> None:
    """`table` must be materialised, because it may be computed from the collection."""
    context.clear_collection(collection)
    context.store_rows(collection, table)
