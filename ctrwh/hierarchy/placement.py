"""Placing new terms into an existing tree: first into a branch, and then greedily down it."""

from ctrwh.execution.session import Relation, Session

STEPS = "hierarchy/steps/placement"


def place_terms(session: Session, terms: Relation, features: Relation, use_catch_all: bool) -> Relation:
    """Return the paths in the stored tree of `terms` (term_id, term), given their `features` (term_id, feature).

    A term that matches no branch goes to the catch-all if `use_catch_all`, and is otherwise omitted.
    """
    branch_frequencies = session.run_step(f"{STEPS}/branch_frequencies", features=features)
    branches = session.run_step(
        f"{STEPS}/best_branches",
        features=features,
        branch_frequencies=branch_frequencies,
        branch_sizes=session.run_step(f"{STEPS}/branch_sizes"),
    )
    leaf_paths = descend_branches(
        session,
        branches,
        features,
        branch_frequencies,
        branch_terms=session.run_step(f"{STEPS}/branch_terms", branches=branches),
        postings=session.run_step(f"{STEPS}/postings", features=features, branches=branches),
    )
    return session.run_step(f"{STEPS}/placements", terms=terms, leaf_paths=leaf_paths, use_catch_all=use_catch_all)


def descend_branches(
    session: Session,
    branches: Relation,
    features: Relation,
    branch_frequencies: Relation,
    branch_terms: Relation,
    postings: Relation,
) -> Relation:
    """Move each term from its row in `branches` down to level 1, and return the paths.

    placement/best_children.sql describes the other arguments.
    """
    clusters = branches
    for level in (3, 2, 1):
        clusters = session.run_step(
            f"{STEPS}/best_children",
            parents=clusters,
            features=features,
            branch_frequencies=branch_frequencies,
            branch_terms=branch_terms,
            postings=postings,
            level=level,
        )
    return session.run_step(f"{STEPS}/leaf_paths", leaves=clusters, branch_terms=branch_terms)
