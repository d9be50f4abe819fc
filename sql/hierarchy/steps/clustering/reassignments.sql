-- The assignment step of k-means: each term moves to the cluster under which its features score highest. This undoes
-- early merges that rest on one stray feature. The term's own cluster is scored leave-one-out, with the $discount and
-- $smoothing of `feature_scores`. Reads the terms whose clusters are in shard $shard of $shard_count.
-- input assignments: each term's current cluster (term_index, cluster)
-- input edges: from clustering/edges or clustering/local_edges
-- input frequencies: from clustering/frequencies
-- input sizes: from clustering/cluster_sizes
-- input feature_scores: from clustering/feature_scores
-- grain: term_index
with members as (
    select term_index, cluster from inputs.assignments
    where cluster % $shard_count = $shard
),

member_edges as (
    select edges.term_index, edges.feature, members.cluster
    from inputs.edges as edges
    inner join members on edges.term_index = members.term_index
),

leave_one_out as (
    select
        counts.feature,
        counts.cluster,
        log_likelihood_ratio(
            counts.frequency - 1 - $discount, sizes.cluster_size - 1 + $smoothing, counts.inverse_prior
        ) as score
    from inputs.frequencies as counts
    inner join inputs.sizes as sizes on counts.cluster = sizes.cluster
    where counts.frequency - 1 > $discount and counts.cluster % $shard_count = $shard
),

edge_scores as (
    select edges.term_index, others.cluster, others.score from member_edges as edges
    inner join inputs.feature_scores as others on edges.feature = others.feature and edges.cluster != others.cluster
    union all
    select edges.term_index, edges.cluster, own.score from member_edges as edges
    inner join leave_one_out as own on edges.feature = own.feature and edges.cluster = own.cluster
    union all
    select term_index, cluster, 1 as score from members  -- A term with no scoring feature stays where it is.
),

candidates as (
    select term_index, pack_pair(sum(score), cluster) as packed from edge_scores
    group by term_index, cluster
)

select term_index, unpack_low(max(packed)) as cluster from candidates
group by term_index
