-- The supplied terms that are in a cluster with a generated name, as in a tree that was exported and loaded again.
-- grain: term_id
select
    term_id,
    term,
    supplied_id(1, level1) as cluster1,
    supplied_id(2, level2) as cluster2,
    supplied_id(3, level3) as cluster3,
    supplied_id(4, level4) as cluster4,
    if(is_built_name(level3), null, level3) as level3_name  -- Where the user has renamed the cluster.
from staging.supplied_paths
where is_built_name(level1) or is_built_name(level2) or is_built_name(level3) or is_built_name(level4)
