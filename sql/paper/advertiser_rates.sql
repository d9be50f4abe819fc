-- Each advertiser's CTR over all weeks, on the terms that have the most advertisers at a position.
-- grain: position, term, advertiser
-- kind: view
-- schema: paper
with rates as (
    select position, term_id, advertiser, rate(sum(clicks), sum(impressions)) as ctr from performance
    where position is not null and advertiser is not null
    group by position, term_id, advertiser
    having sum(impressions) > 0
),

eligible as (
    select rates.position, rates.term_id, count(*) as advertisers
    from rates
    cross join settings
    group by rates.position, rates.term_id, settings.hierarchy_pair_test_advertisers
    having count(*) >= settings.hierarchy_pair_test_advertisers
),

selected_terms as (
    select eligible.position, eligible.term_id, terms.term
    from eligible
    inner join terms on eligible.term_id = terms.term_id
    cross join settings
    qualify
        row_number() over (partition by eligible.position order by eligible.advertisers desc, terms.term asc)
        <= settings.hierarchy_pair_test_terms
)

select rates.position, selected_terms.term, rates.advertiser, rates.ctr
from rates
inner join selected_terms on rates.position = selected_terms.position and rates.term_id = selected_terms.term_id
