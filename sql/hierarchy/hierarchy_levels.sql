-- The sizes of each level's clusters and, where ad_text is loaded, how alike the ads are within and between them.
-- grain: level
-- kind: view
with sizes as (
    select
        level,
        count(*) as clusters,
        cast(sum(terms) as bigint) as terms,
        count(*) filter (where terms = 1) as singletons,
        max(terms) as largest
    from clusters
    group by level
),

ads as (
    select level, sum(pairs) as pairs, sum(cosines) as cosines from hierarchy.ad_pairs
    group by level
)

select
    sizes.level,  -- From 1, the narrowest, to 4.
    sizes.clusters,  -- How many clusters the level has.
    sizes.terms,  -- How many terms have a cluster at this level.
    cast(sizes.terms as double) / sizes.clusters as mean_terms,  -- Terms per cluster.
    sizes.singletons,  -- Clusters of one term.
    sizes.largest,  -- Terms in the largest cluster.
    round(inside.cosines / nullif(inside.pairs, 0), 6)
        as ad_similarity_within,  -- The mean cosine of the ads' words, for two terms of one cluster.
    round((overall.cosines - inside.cosines) / nullif(overall.pairs - inside.pairs, 0), 6)
        as ad_similarity_between  -- The same for two terms of different clusters.
from sizes
left join ads as inside on sizes.level = inside.level
left join ads as overall on overall.level = 5
