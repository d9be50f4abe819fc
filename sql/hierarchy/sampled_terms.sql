-- The terms whose ads are compared: those of whole top clusters, in the order of a hash, up to about 20,000 terms.
-- grain: term_id
-- kind: table
-- schema: hierarchy
with paths as (
    select term_id, cluster1, cluster2, cluster3, cluster4 from hierarchy.supplied_ids
    union all
    select term_id, cluster1, cluster2, cluster3, cluster4 from hierarchy.clustered_terms
),

branches as (
    select branch_of(cluster1, cluster2, cluster3, cluster4) as branch, count(*) as terms from paths
    group by all
),

sampled as (
    select branch from branches
    -- No one branch fills the sample, so there is always another to compare it with.
    qualify sum(least(terms, 10000)) over (order by stable_hash(cast(branch as varchar)), branch) <= 20000
)

select paths.*
from paths
semi join sampled on branch_of(paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4) = sampled.branch
