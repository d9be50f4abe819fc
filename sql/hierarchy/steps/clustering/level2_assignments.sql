-- The finished level 2. Clusters of several terms get odd numbers. The singletons of each parent are pooled into one
-- cluster with an even number, which in the catch-all is 0.
-- input assignments: each term's cluster (term_index, cluster)
-- input sizes: from clustering/cluster_sizes
-- input parents: each term's level-3 cluster (term_index, cluster)
-- grain: term_index
select assignments.term_index, if(sizes.cluster_size > 1, 2 * assignments.cluster + 1, 2 * parents.cluster) as cluster
from inputs.assignments as assignments
inner join inputs.sizes as sizes on assignments.cluster = sizes.cluster
inner join inputs.parents as parents on assignments.term_index = parents.term_index
