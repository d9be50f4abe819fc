-- The answer to each request, with its nearest known terms and the label of its narrowest cluster.
-- input rates: pooled/steps/predict/rates
-- input terms: the terms to estimate, with their clusters
-- input neighbours: term_id, neighbour, similarity
with neighbours as (
    select term_id, array_to_string(list(neighbour order by similarity desc, neighbour asc)[1:5], '; ') as neighbours
    from inputs.neighbours
    group by term_id
),

labels as (
    select terms.term_id, clusters.label
    from inputs.terms as terms
    inner join clusters
        on
            coalesce(terms.cluster1, terms.cluster2, terms.cluster3, terms.cluster4) = clusters.cluster_id
            and clusters.level = case
                when terms.cluster1 is not null then 1
                when terms.cluster2 is not null then 2
                when terms.cluster3 is not null then 3
                else 4
            end
)

select
    rates.line,
    rates.reading_id as term_id,
    rates.text as term,
    rates.ctr,
    ctr_bound(rates.ctr, rates.relative_variance, -1) as ctr_low,
    ctr_bound(rates.ctr, rates.relative_variance, 1) as ctr_high,
    rates.basis,
    rates.is_known as known,
    labels.label as cluster,
    neighbours.neighbours,
    nullif(rates.reading, rates.term) as read_as,
    rates.campaign,
    rates.ad_group,
    rates.match_type,
    rates.credibility
from inputs.rates as rates
left join neighbours on rates.reading_id = neighbours.term_id
left join labels on rates.reading_id = labels.term_id
