-- What each answer rests on. A share is the weight of a node's evidence, so the shares sum to 1. A word's or a
-- cluster's factor multiplies the rate that the term would have with no history. Factors within 1% of 1 are left out.
-- input answers: pooled/steps/predict/answers
-- input terms: the terms to estimate, with their clusters
-- input word_effects: pooled.word_effects, on those terms
with words as (
    select term_id, word, sum(effect) as effect from inputs.word_effects
    group by term_id, word
),

word_factors as (
    select term_id, string_agg(printf('%s ×%.2f', word, exp(effect)), '; ' order by abs(effect) desc, word) as factors
    from words
    where abs(effect) > 0.01
    group by term_id
),

ancestors as (
    select term_id, unnest([1, 2, 3, 4, 5]) as level, unnest([cluster1, cluster2, cluster3, cluster4, 0]) as node
    from inputs.terms
),

nodes as (
    select
        ancestors.term_id,
        ancestors.level,
        clusters.label,
        coalesce(cast(posteriors.credibility as double), 0) as credibility,
        ln(posteriors.multiplier / lead(posteriors.multiplier ignore nulls) over by_level) as effect
    from ancestors
    left join pooled.node_estimates as posteriors
        on ancestors.level = posteriors.level and ancestors.node = posteriors.node
    left join clusters on ancestors.level = clusters.level and ancestors.node = clusters.cluster_id
    window by_level as (partition by ancestors.term_id order by ancestors.level)
),

paths as (
    select
        term_id,
        list(label order by level) as labels,
        list(credibility order by level) as z,
        string_agg(printf('%s ×%.2f', label, exp(effect)), '; ' order by abs(effect) desc, level)
        filter (where abs(effect) > 0.01) as factors
    from nodes
    group by term_id
)

select
    answers.line,
    answers.credibility as share_own,
    paths.labels[1] as level1,
    (1 - answers.credibility) * paths.z[1] as share_level1,
    paths.labels[2] as level2,
    (1 - answers.credibility) * (1 - paths.z[1]) * paths.z[2] as share_level2,
    paths.labels[3] as level3,
    (1 - answers.credibility) * (1 - paths.z[1]) * (1 - paths.z[2]) * paths.z[3] as share_level3,
    paths.labels[4] as level4,
    (1 - answers.credibility) * (1 - paths.z[1]) * (1 - paths.z[2]) * (1 - paths.z[3]) * paths.z[4] as share_level4,
    (1 - answers.credibility) * (1 - paths.z[1]) * (1 - paths.z[2]) * (1 - paths.z[3]) * (1 - paths.z[4])
        as share_overall,
    word_factors.factors as word_factors,
    paths.factors as cluster_factors
from inputs.answers as answers
inner join paths on answers.term_id = paths.term_id
left join word_factors on answers.term_id = word_factors.term_id
