"""Placing any text into the published tree by its words, without a build."""

from dataclasses import dataclass

from ctrwh.execution.session import Relation, Session
from ctrwh.hierarchy import placement

STEPS = "hierarchy/steps/lookup"
NEIGHBOUR_COUNT = 5
MAX_TERMS_WITH_NEIGHBOURS = 10_000


@dataclass(frozen=True)
class TermLookup:
    """The result of `look_up_terms`."""

    paths: Relation  # term_id, cluster1 to cluster4, origin: one row for each queried term.
    neighbours: Relation  # term_id, neighbour, similarity: for the unseen terms.


def look_up_terms(session: Session, terms: Relation) -> TermLookup:
    """Find the clusters and the nearest known terms of `terms` (term_id, cleaned term).

    A known term keeps its path. An unseen term has nulls at the levels that its words do not determine. A query of
    over `MAX_TERMS_WITH_NEIGHBOURS` terms gets no neighbours.
    """
    known_paths = session.run_step(f"{STEPS}/known_paths", terms=terms)
    features = session.run_step(f"{STEPS}/word_features", terms=terms, known_paths=known_paths)
    branch_sizes = session.run_step(f"{STEPS}/branch_sizes")
    branch_frequencies = session.run_step(f"{STEPS}/branch_frequencies", features=features)
    branches = session.run_step(
        f"{placement.STEPS}/best_branches",
        features=features,
        branch_frequencies=branch_frequencies,
        branch_sizes=branch_sizes,
    )
    branch_terms = session.run_step(f"{STEPS}/branch_terms", branches=branches)
    postings = session.run_step(f"{STEPS}/postings", features=features, branch_terms=branch_terms)
    leaf_paths = placement.descend_branches(session, branches, features, branch_frequencies, branch_terms, postings)
    return TermLookup(
        paths=session.run_step(f"{STEPS}/paths", terms=terms, known_paths=known_paths, leaf_paths=leaf_paths),
        neighbours=session.run_step(
            f"{STEPS}/neighbours",
            terms=terms,
            leaf_paths=leaf_paths,
            features=features,
            branch_sizes=branch_sizes,
            branch_frequencies=branch_frequencies,
            branch_terms=branch_terms,
            postings=postings,
            neighbour_count=NEIGHBOUR_COUNT,
            max_term_count=MAX_TERMS_WITH_NEIGHBOURS,
        ),
    )
