-- Pairs of terms that share a cluster in a week, and the summed cosine of their ads' words. Level 5 has all pairs.
-- The cosines of n unit vectors sum to the squared length of their sum less n, so no pair is ever formed.
-- grain: week, level
-- kind: by week
-- schema: hierarchy
with ads as (
    select distinct loaded.week, loaded.term_id, loaded.ad_text
    from staging.rows_in_use as loaded
    semi join hierarchy.sampled_terms as sampled on loaded.term_id = sampled.term_id
    where loaded.ad_text is not null
),

mentions as (
    select week, term_id, unnest(words_of(lower(ad_text))) as word from ads
),

vectors as (
    select week, term_id, word, 1 / sqrt(count(*) over (partition by week, term_id)) as weight from mentions
    where word != ''
    group by week, term_id, word
),

memberships as (
    select term_id, 1 as level, cluster1 as cluster_id from hierarchy.sampled_terms
    union all
    select term_id, 2 as level, cluster2 as cluster_id from hierarchy.sampled_terms
    union all
    select term_id, 3 as level, cluster3 as cluster_id from hierarchy.sampled_terms
    union all
    select term_id, 4 as level, cluster4 as cluster_id from hierarchy.sampled_terms
    union all
    select term_id, 5 as level, 0 as cluster_id from hierarchy.sampled_terms
),

centroids as (
    select
        vectors.week,
        memberships.level,
        memberships.cluster_id,
        sum(vectors.weight) as weight,
        sum(vectors.weight * vectors.weight) as terms
    from vectors
    inner join memberships on vectors.term_id = memberships.term_id
    where memberships.cluster_id is not null
    group by vectors.week, memberships.level, memberships.cluster_id, vectors.word
),

sums as (
    select week, level, round(sum(terms)) as terms, sum(weight * weight) as squared_length from centroids
    group by week, level, cluster_id
)

select
    week,
    level,
    sum(terms * (terms - 1)) as pairs,
    sum(squared_length - terms) as cosines
from sums
group by week, level
