-- The clusters at every level of the hierarchy.
-- grain: level, cluster
-- kind: view
with placements as (
    select unnest([cluster1, cluster2, cluster3, cluster4]) as cluster_id from hierarchy.placed_terms
),

placed as (
    select cluster_id, count(*) as terms from placements
    group by cluster_id
)

select
    named.level,  -- From 1, the narrowest, to 4.
    named.cluster,  -- The name that term_clusters uses.
    named.parent,  -- The cluster one level up.
    named.label,  -- What it is about: its leading term or words, or the name that you gave it.
    named.terms + coalesce(placed.terms, 0) as terms,  -- How many terms it holds.
    named.cluster_id  -- Joins faster than the level and name.
from hierarchy.cluster_names as named
left join placed on named.cluster_id = placed.cluster_id
where named.terms > 0 or placed.terms > 0
