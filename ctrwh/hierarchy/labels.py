"""Readable labels for the clusters that have generated names."""

from ctrwh.execution.session import Relation, Session

STEPS = "hierarchy/steps/labels"


def compute_labels(session: Session) -> Relation:
    """Return new rows for stored.cluster_labels. Call it after storing a tree, and before storing its basis."""
    exported_terms = session.run_step(f"{STEPS}/exported_terms")
    exported_texts = session.bind_step("hierarchy/steps/features/term_texts", term_ids=exported_terms, first_load_id=0)
    members = session.run_step(f"{STEPS}/members", exported_terms=exported_terms, exported_texts=exported_texts)
    heads = session.run_step(f"{STEPS}/heads", members=members)
    level3_labels = session.run_step(
        f"{STEPS}/level3_labels",
        heads=heads,
        distinctive_words=session.bind_step(f"{STEPS}/distinctive_words", members=members, heads=heads),
    )
    return session.run_step(
        f"{STEPS}/labels",
        members=members,
        heads=heads,
        level3_labels=level3_labels,
        level4_labels=session.bind_step(f"{STEPS}/level4_labels", level3_labels=level3_labels),
        previous_labels=session.bind_step(f"{STEPS}/previous_labels"),
    )
