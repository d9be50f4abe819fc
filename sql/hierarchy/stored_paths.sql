-- Each term's path as data/ holds it at the moment of reading, for the driver that adds to it.
-- grain: term_id
-- kind: inline
-- schema: hierarchy
select term_id, cluster1, cluster2, cluster3, cluster4 from hierarchy.supplied_ids
union all
select term_id, cluster1, cluster2, cluster3, cluster4 from stored.tree
union all
select term_id, cluster1, cluster2, cluster3, cluster4 from stored.placements
