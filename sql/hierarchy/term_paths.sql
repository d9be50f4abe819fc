-- The ids of each term's four clusters. An id is null where a supplied hierarchy lacks the level.
-- grain: term_id
-- kind: view
-- schema: hierarchy
-- settled by: stored.hierarchy, stored.tree_basis
select term_id, cluster1, cluster2, cluster3, cluster4, 'supplied' as origin from hierarchy.supplied_ids
union all
select term_id, cluster1, cluster2, cluster3, cluster4, 'clustered' as origin from hierarchy.clustered_terms
union all
select term_id, cluster1, cluster2, cluster3, cluster4, 'placed' as origin from hierarchy.placed_terms
