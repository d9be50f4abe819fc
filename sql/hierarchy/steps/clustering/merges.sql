-- One round of agglomeration: the $merge_count clusters of highest similarity point to their nearest clusters, and
-- the clusters that reach one root become one. A result of over $max_size terms is split.
-- input nearest_clusters: from clustering/nearest_clusters
-- input sizes: from clustering/cluster_sizes
-- grain: cluster
with candidates as (
    -- Of two mutual nearest neighbours, only one points to the other.
    select outgoing.cluster, outgoing.nearest, outgoing.similarity
    from inputs.nearest_clusters as outgoing
    anti join inputs.nearest_clusters as incoming
        on
            outgoing.nearest = incoming.cluster and outgoing.cluster = incoming.nearest
            and outgoing.cluster < incoming.cluster
),

histogram as (
    select similarity, sum(count(*)) over (order by similarity desc) - count(*) as higher_count from candidates
    group by similarity
),

pointers as (
    select candidates.* from candidates
    inner join histogram on candidates.similarity = histogram.similarity
    where histogram.higher_count < $merge_count
),

-- Pointer jumping, here and in `roots`, follows a chain for up to four links.
jumped as (
    select pointers.cluster, pointers.similarity, coalesce(successors.nearest, pointers.nearest) as nearest
    from pointers
    left join pointers as successors on pointers.nearest = successors.cluster
),

roots as (
    select
        sizes.cluster,
        sizes.cluster_size,
        coalesce(successors.nearest, jumped.nearest, sizes.cluster) as root,
        pack_pair(coalesce(jumped.similarity, 1000000000), sizes.cluster) as priority
    from inputs.sizes as sizes
    left join jumped on sizes.cluster = jumped.cluster
    left join jumped as successors on jumped.nearest = successors.cluster
),

parts as (
    select
        cluster,
        root,
        (sum(cluster_size) over (partition by root order by priority desc) - cluster_size) // $max_size as part
    from roots
)

select cluster, min(cluster) over (partition by root, part) as merged_cluster from parts
