-- How many clusters have a nearest cluster to merge into, and how many terms they contain.
-- input nearest_clusters: from clustering/nearest_clusters
select count(*) as cluster_count, cast(coalesce(sum(cluster_size), 0) as bigint) as term_count
from inputs.nearest_clusters
