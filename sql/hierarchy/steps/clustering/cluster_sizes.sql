-- The number of terms in each cluster.
-- input assignments: each term's cluster (term_index, cluster)
-- grain: cluster
select cluster, cast(count(*) as int) as cluster_size from inputs.assignments
group by cluster
