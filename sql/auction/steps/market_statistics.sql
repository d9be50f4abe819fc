-- Counts for the caveats of a replay. An ad platform's export shows only its own account, so two accounts on one term
-- are not known to be rivals.
-- input searches: The step searches.
-- input ads: The step real_ads.
select
    count(*) as ad_count,
    count(distinct ads.term_id) as search_count,
    max(searches.term_count) as term_count,
    max(searches.ad_count) as max_term_ads,
    max(ads.bid) as max_bid,
    count(*) filter (where ads.bid_basis = 'cost') as cost_bid_count,
    count(*) filter (where ads.bid_basis = 'mean') as mean_bid_count,
    max(searches.ad_count) > 1 and exists (
        select 1 from loads
        where loads.in_use and loads.platform = 'plain columns'
    ) as has_rivals
from inputs.ads as ads
inner join inputs.searches as searches on ads.term_id = searches.term_id
