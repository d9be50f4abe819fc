-- The terms that were placed into existing clusters. The driver maintains the tree under data/:
--   1. steps/features finds the terms that have no path, and their features.
--   2. steps/clustering builds a tree from them, if none exists or it is outdated, and steps/labels labels it.
--   3. Otherwise steps/placement assigns each to existing clusters.
-- grain: term_id
-- kind: table
-- schema: hierarchy
-- driver: ctrwh.hierarchy.maintenance.update_hierarchy
-- steps: hierarchy/steps/maintenance, hierarchy/steps/features, hierarchy/steps/clustering
-- steps: hierarchy/steps/labels, hierarchy/steps/placement
-- keeps: tree, placements, tree_evidence, tree_basis, tree_loads, cluster_labels
select
    term_id,
    term,
    cluster1,
    cluster2,
    cluster3,
    cluster4
from stored.placements
