-- How many of each cluster's terms have each feature.
-- input assignments: each term's cluster (term_index, cluster)
-- input edges: from clustering/edges or clustering/local_edges
-- grain: cluster, feature
select
    assignments.cluster,
    edges.feature,
    edges.inverse_prior,
    cast(count(*) as int) as frequency
from inputs.edges as edges
inner join inputs.assignments as assignments on edges.term_index = assignments.term_index
where edges.inverse_prior > 50  -- A more common feature scores too little to change an argmax.
group by assignments.cluster, edges.feature, edges.inverse_prior
