-- The graph cut into one subgraph for each parent cluster, so that clusters found in it nest inside their parents.
-- A feature gets a new index in each parent, and is dropped where only one term has it. $size_factor scales the
-- parent's size in P(feature).
-- input edges: from clustering/edges or clustering/local_edges
-- input parents: each term's cluster at the level above (term_index, cluster)
-- grain: term_index, feature
with sizes as (
    select cluster, count(*) as cluster_size from inputs.parents
    group by cluster
),

local_edges as (
    select edges.term_index, pack_pair(parents.cluster, unpack_low(edges.feature)) as feature, edges.total_frequency
    from inputs.edges as edges
    inner join inputs.parents as parents on edges.term_index = parents.term_index
),

shared as (
    select feature, max(total_frequency) as total_frequency, count(*) as parent_frequency from local_edges
    group by feature
    having count(*) > 1
),

priors as (
    select
        shared.feature,
        local_inverse_prior($size_factor * sizes.cluster_size, shared.parent_frequency, shared.total_frequency)
            as inverse_prior
    from shared
    inner join sizes on unpack_high(shared.feature) = sizes.cluster
)

select local_edges.term_index, local_edges.feature, local_edges.total_frequency, priors.inverse_prior
from local_edges
inner join priors on local_edges.feature = priors.feature
