-- The log-likelihood ratio of each feature for the clusters of under $max_size terms. $discount is subtracted from
-- the frequency (absolute discounting), and $smoothing is added to the cluster's size. A feature scores only for the
-- six clusters in which it is most frequent, so joins on it stay linear however common it is.
-- input frequencies: from clustering/frequencies
-- input sizes: from clustering/cluster_sizes
-- grain: feature, cluster
with top_clusters as (
    select counts.feature, counts.cluster, counts.frequency, counts.inverse_prior, sizes.cluster_size
    from inputs.frequencies as counts
    inner join inputs.sizes as sizes on counts.cluster = sizes.cluster
    where sizes.cluster_size < $max_size and counts.frequency > $discount
    qualify
        rank() over (
            partition by counts.feature
            order by
                pack_pair(cast(counts.frequency as bigint) * 1000 - least(sizes.cluster_size, 999), counts.cluster) desc
        ) <= 6
)

select feature, cluster, log_likelihood_ratio(frequency - $discount, cluster_size + $smoothing, inverse_prior) as score
from top_clusters
