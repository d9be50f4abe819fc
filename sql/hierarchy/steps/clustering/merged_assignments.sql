-- Each term's cluster after a round of agglomeration.
-- input assignments: each term's cluster before it (term_index, cluster)
-- input cluster_map: from clustering/merges
-- grain: term_index
select assignments.term_index, cluster_map.merged_cluster as cluster
from inputs.assignments as assignments
inner join inputs.cluster_map as cluster_map on assignments.cluster = cluster_map.cluster
