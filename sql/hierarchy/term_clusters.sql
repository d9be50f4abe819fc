-- Each term's path in the hierarchy.
-- grain: term
-- kind: view
with paths as (
    select ids.term_id, listed.term, ids.cluster1, ids.cluster2, ids.cluster3, ids.cluster4, 'supplied' as origin
    from hierarchy.supplied_ids as ids
    inner join rollups.listed_terms as listed on ids.term_id = listed.term_id
    union all
    select term_id, term, cluster1, cluster2, cluster3, cluster4, 'clustered' as origin from hierarchy.clustered_terms
    union all
    select term_id, term, cluster1, cluster2, cluster3, cluster4, 'placed' as origin from hierarchy.placed_terms
)

select
    paths.term,  -- The search term or keyword.
    named1.cluster as level1,  -- The term's cluster. `clusters` has its label.
    named2.cluster as level2,  -- The parent cluster.
    named3.cluster as level3,  -- The grandparent.
    named4.cluster as level4,  -- The great-grandparent, the broadest.
    paths.origin,  -- supplied (by a hierarchy file), clustered (when the tree was built) or placed (into it, later).
    paths.term_id  -- Joins faster than the text.
from paths
left join hierarchy.cluster_names as named1 on paths.cluster1 = named1.cluster_id and named1.level = 1
left join hierarchy.cluster_names as named2 on paths.cluster2 = named2.cluster_id and named2.level = 2
left join hierarchy.cluster_names as named3 on paths.cluster3 = named3.cluster_id and named3.level = 3
left join hierarchy.cluster_names as named4 on paths.cluster4 = named4.cluster_id and named4.level = 4
