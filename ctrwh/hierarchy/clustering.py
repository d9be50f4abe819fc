"""Agglomerative clustering of the bipartite graph of terms and features into four nested levels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from ctrwh.execution.session import Relation, Session

STEPS = "hierarchy/steps/clustering"
MIN_TOP_CLUSTER_COUNT = 8
MIN_SIZE_RATIO = 1 / 16  # At levels 3 and 4, a cluster below this ratio to the target size joins the catch-all.
MAX_ITERATIONS = 6  # A level usually converges in two.
CONVERGENCE_RATIO = 1.15  # Agglomeration stops below this ratio of the cluster count to its target.
MERGE_SMOOTHING = 3
SHARD_ROW_COUNT = 1_500_000  # Steps with a many-to-many join read this many rows at a time, to bound their memory.


@dataclass(frozen=True)
class Partition:
    """A flat clustering of a graph's terms. Its sufficient statistics are computed on first use."""

    session: Session
    edges: Relation  # term_index, feature, total_frequency, inverse_prior
    assignments: Relation  # term_index, cluster

    @cached_property
    def sizes(self) -> Relation:
        return self.session.run_step(f"{STEPS}/cluster_sizes", assignments=self.assignments)

    @cached_property
    def frequencies(self) -> Relation:
        return self.session.run_step(f"{STEPS}/frequencies", assignments=self.assignments, edges=self.edges)


def compute_target_sizes(term_count: int, configured_sizes: Sequence[float]) -> list[float]:
    """Return `configured_sizes`, compressed towards level 1's if the top level would have too few clusters."""
    smallest, largest = configured_sizes[0], configured_sizes[-1]
    max_size = max(term_count / MIN_TOP_CLUSTER_COUNT, smallest)
    exponent = math.log(max_size / smallest) / math.log(largest / smallest) if max_size < largest else 1
    return [smallest * (size / smallest) ** exponent for size in configured_sizes]


def cluster_terms(session: Session, terms: Relation, features: Relation, configured_sizes: Sequence[float]) -> Relation:
    """Cluster `terms` (term_id, term, impressions) by `features` (term_id, feature), and return their paths.

    Level 3 comes first, because a cluster of that size has enough features to correct its members. Level 4 merges it
    further. Levels 2 and 1 are then found inside their parents, where the features that define a parent do not
    outweigh those that divide it.
    """
    term_count = session.count_rows(terms)
    size1, size2, size3, size4 = compute_target_sizes(term_count, configured_sizes)
    term_indexes = session.run_step(f"{STEPS}/term_indexes", terms=terms)
    edges = session.run_step(
        f"{STEPS}/edges",
        features=features,
        term_indexes=term_indexes,
        term_count=term_count,
        reference_size=math.ceil(7.5 * size4),
    )
    seeds = _find_seeds(session, edges, max_size=math.ceil(2 * size2))

    partition = Partition(session, edges, seeds)
    for target_size, max_merge_share in ((size2, 0.6), (size3, 0.8)):
        partition = _agglomerate(partition, target_size, discount=0.7, max_merge_share=max_merge_share)
        partition = _reassign_terms(partition, discount=1, smoothing=size2)
    level3 = _prune_clusters(partition, min_size=size3 * MIN_SIZE_RATIO)

    partition = _agglomerate(partition, size4, discount=0.7)
    level4 = _prune_clusters(partition, min_size=size4 * MIN_SIZE_RATIO)

    edges = session.run_step(f"{STEPS}/local_edges", edges=edges, parents=level3, size_factor=0.5)
    partition = Partition(session, edges, session.run_step(f"{STEPS}/nested_seeds", seeds=seeds, parents=level3))
    partition = _agglomerate(partition, size2, discount=0.3, max_size_ratio=1.5)
    partition = _reassign_terms(partition, discount=0.5, smoothing=size2 / 2)
    level2 = session.run_step(
        f"{STEPS}/level2_assignments", assignments=partition.assignments, sizes=partition.sizes, parents=level3
    )

    edges = session.run_step(f"{STEPS}/local_edges", edges=edges, parents=level2, size_factor=2)
    partition = Partition(session, edges, session.bind_step(f"{STEPS}/singletons", terms=level2))
    partition = _agglomerate(partition, 1.2 * size1, discount=0.3, max_merge_share=0.6, max_size_ratio=2.5)
    # One other term predicts worse than a large parent does, so under large parents pairs are dissolved.
    level1 = _prune_clusters(partition, min_size=min(0.75 * size1, size2 / 8), to_singletons=True)

    levels = {"level1": level1, "level2": level2, "level3": level3, "level4": level4}
    return session.run_step(f"{STEPS}/paths", terms=terms, term_indexes=term_indexes, **levels)


def _find_seeds(session: Session, edges: Relation, max_size: int) -> Relation:
    rarest_edges = session.run_step(f"{STEPS}/rarest_edges", edges=edges)
    shared_pairs = _run_sharded(session, "shared_pairs", rarest_edges, rarest_edges=rarest_edges)
    return session.run_step(f"{STEPS}/seeds", shared_pairs=shared_pairs, rarest_edges=rarest_edges, max_size=max_size)


def _agglomerate(
    partition: Partition, target_size: float, discount: float, max_merge_share: float = 0.8, max_size_ratio: float = 2
) -> Partition:
    """Merge clusters into their nearest neighbours, until those that have one average `target_size` terms.

    An iteration merges at most `max_merge_share` of them. A cluster stops growing at `max_size_ratio * target_size`.
    """
    session, max_size = partition.session, math.ceil(max_size_ratio * target_size)
    for _ in range(MAX_ITERATIONS):
        statistics = {"frequencies": partition.frequencies, "sizes": partition.sizes}
        scores = _score_features(partition, discount, MERGE_SMOOTHING, max_size)
        nearest = _run_sharded(
            session, "nearest_clusters", partition.frequencies, feature_scores=scores, max_size=max_size, **statistics
        )
        [(cluster_count, term_count)] = session.fetch_rows(
            session.bind_step(f"{STEPS}/merge_candidates", nearest_clusters=nearest)
        )
        target_count = term_count / target_size
        merge_count = round(min(cluster_count - target_count, max_merge_share * cluster_count))
        if merge_count < 1:
            break
        merges = session.bind_step(
            f"{STEPS}/merges",
            nearest_clusters=nearest,
            sizes=partition.sizes,
            merge_count=merge_count,
            max_size=max_size,
        )
        assignments = session.run_step(
            f"{STEPS}/merged_assignments", assignments=partition.assignments, cluster_map=merges
        )
        partition = replace(partition, assignments=assignments)
        if cluster_count - merge_count < CONVERGENCE_RATIO * target_count:
            break
    return partition


def _reassign_terms(partition: Partition, discount: float, smoothing: float) -> Partition:
    """Move each term to the cluster under which its features score highest."""
    assignments = _run_sharded(
        partition.session,
        "reassignments",
        partition.edges,
        assignments=partition.assignments,
        edges=partition.edges,
        frequencies=partition.frequencies,
        sizes=partition.sizes,
        feature_scores=_score_features(partition, discount, smoothing),
        discount=discount,
        smoothing=smoothing,
    )
    return replace(partition, assignments=assignments)


def _score_features(partition: Partition, discount: float, smoothing: float, max_size: int = 2**31 - 1) -> Relation:
    return partition.session.run_step(
        f"{STEPS}/feature_scores",
        frequencies=partition.frequencies,
        sizes=partition.sizes,
        discount=discount,
        smoothing=smoothing,
        max_size=max_size,
    )


def _prune_clusters(partition: Partition, min_size: float, to_singletons: bool = False) -> Relation:
    return partition.session.run_step(
        f"{STEPS}/pruned_assignments",
        assignments=partition.assignments,
        sizes=partition.sizes,
        min_size=min_size,
        to_singletons=to_singletons,
    )


def _run_sharded(session: Session, step: str, largest_input: Relation, /, **arguments: Any) -> Relation:
    """Run `step` once for each `SHARD_ROW_COUNT` rows of `largest_input`, and concatenate the results."""
    path, shard_count = f"{STEPS}/{step}", session.count_rows(largest_input) // SHARD_ROW_COUNT + 1
    result = session.run_step(path, shard=0, shard_count=shard_count, **arguments)
    for shard in range(1, shard_count):
        session.append_rows(result, session.bind_step(path, shard=shard, shard_count=shard_count, **arguments))
    return result
