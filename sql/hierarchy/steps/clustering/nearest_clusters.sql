-- For each cluster of under $max_size terms, the other cluster under which its terms' features score highest.
-- Reads the clusters of shard $shard of $shard_count.
-- input frequencies: from clustering/frequencies
-- input feature_scores: from clustering/feature_scores
-- input sizes: from clustering/cluster_sizes
-- grain: cluster
with candidates as (
    select
        counts.cluster,
        scores.cluster as nearest,
        cast(sum(counts.frequency * scores.score) as bigint) as score
    from inputs.frequencies as counts
    inner join inputs.feature_scores as scores on counts.feature = scores.feature
    where counts.cluster != scores.cluster and counts.cluster % $shard_count = $shard
    group by counts.cluster, scores.cluster
),

best as (
    select cluster, max(pack_pair(score, nearest)) as packed from candidates
    group by cluster
)

select
    best.cluster,
    sizes.cluster_size,
    unpack_low(best.packed) as nearest,
    least(unpack_high(best.packed) // sizes.cluster_size, 60000000) * 16 + best.cluster % 16
        as similarity  -- The score per term, below 10^9. The four low bits break ties.
from best
inner join inputs.sizes as sizes on best.cluster = sizes.cluster
where sizes.cluster_size < $max_size
