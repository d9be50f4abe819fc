-- The supplied hierarchy as integers. The upper levels' names are hashed once a cluster, not once a term.
-- grain: term_id
-- kind: table
-- schema: hierarchy
with parents as (
    select
        level2,
        supplied_id(2, level2) as cluster2,
        supplied_id(3, level3) as cluster3,
        supplied_id(4, level4) as cluster4
    from (select distinct level2, level3, level4 from staging.supplied_paths) as listed
    -- Paths with a gap have no one parent to go by.
    where level2 is not null and level3 is not null
)

select
    paths.term_id,
    supplied_id(1, paths.level1) as cluster1,
    coalesce(parents.cluster2, supplied_id(2, paths.level2)) as cluster2,
    coalesce(parents.cluster3, supplied_id(3, paths.level3)) as cluster3,
    coalesce(parents.cluster4, supplied_id(4, paths.level4)) as cluster4
from staging.supplied_paths as paths
left join parents on paths.level2 = parents.level2
