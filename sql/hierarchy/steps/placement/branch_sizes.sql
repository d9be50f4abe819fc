-- The number of terms in each branch of the stored tree.
-- grain: branch
select branch_of(cluster1, cluster2, cluster3, cluster4) as branch, count(*) as cluster_size
from hierarchy.stored_paths
group by all
