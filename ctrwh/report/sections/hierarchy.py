"""The largest clusters, down to their terms."""

from ctrwh.core.formatting import AMOUNT, COUNT, MONEY, RATE
from ctrwh.report.blocks import Column, Section, Table, TreeNode
from ctrwh.report.data import ReportData, Row

MAX_ROOTS, MAX_CHILDREN, MAX_CLUSTERS = 10, 8, 120


def build_section(data: ReportData) -> Section | None:
    rows = data.read_rows("reporting.largest_nodes", None)
    if len({row["parent_id"] for row in rows if not row["level"]}) < 2:  # All terms are in one cluster.
        return None
    labels = {row["subject_id"]: row["label"] for row in rows}
    clusters = [row | {"parent": labels.get(row["parent_id"])} for row in rows if row["level"]]
    columns = [
        Column("label", "Cluster"),
        Column("level", "Level", COUNT),
        Column("parent", "Parent"),
        Column("terms", "Terms", COUNT),
        Column("impressions", "Impressions", COUNT),
        Column("clicks", "Clicks", COUNT),
        Column("ctr", "CTR", RATE),
        Column("cost", "Cost", MONEY),
        Column("conversions", "Conversions", AMOUNT),
    ]
    table = Table("Hierarchy", "reporting.largest_nodes", columns, clusters, visible_row_count=0)
    lead = "The largest clusters by impressions. Open one to see what it holds."
    if not data.has_impressions:
        lead += " Impressions and CTR are those of the clicked rows only."
    return Section("Hierarchy", "The hierarchy of terms", lead, [_build_tree(rows), table])


def _build_tree(rows: list[Row]) -> TreeNode:
    """Return the tree of the first of `rows`, each of which comes after its parent."""
    root = TreeNode({"terms": sum(row["terms"] for row in rows if row["parent_id"] is None)})
    clusters: dict[int | None, TreeNode] = {None: root}
    for row in rows:
        parent = clusters.get(row["parent_id"])
        if parent and len(parent.children) < (MAX_ROOTS if parent is root else MAX_CHILDREN):
            parent.children.append(TreeNode(row))
            if row["level"] and len(clusters) <= MAX_CLUSTERS:
                clusters[row["subject_id"]] = parent.children[-1]
    return TreeNode(root.row, [_collapse_chain(node) for node in root.children])


def _collapse_chain(node: TreeNode) -> TreeNode:
    """Replace each cluster whose only child holds all its terms by that child."""
    while len(node.children) == 1 and not node.omitted_term_count:
        node = node.children[0]
    return TreeNode(node.row, [_collapse_chain(child) for child in node.children])
