-- The market that `ctrwh replay` simulates. Each search is filled up to `min_ads` with simulated rivals: their bids are
-- lognormal around the real ads', their clickabilities lognormal around the prior, and they have the same exposure.
-- An episode holds 1 / `logged_episodes` of the logged auctions.
-- grain: search, ad
-- input searches: The step searches.
-- input ads: The step real_ads.
with search_means as (
    select
        term_id,
        count(*) as real_ad_count,
        avg(bid order by ad_number) as bid,
        avg(prior_ctr order by ad_number) as prior_ctr,
        avg(exposure order by ad_number) as exposure
    from inputs.ads
    group by term_id
),

ad_numbers as (
    select unnest(generate_series(1, $min_ads)) as ad_number
),

rival_draws as (
    select
        search_means.*,
        ad_numbers.ad_number,
        hash_to_normal('bid ' || search_means.term_id || ' ' || ad_numbers.ad_number) as bid_draw,
        hash_to_normal('clickability ' || search_means.term_id || ' ' || ad_numbers.ad_number) as clickability_draw
    from search_means
    inner join ad_numbers on search_means.real_ad_count < ad_numbers.ad_number
),

all_ads as (
    select
        term_id,
        ad_number,
        advertiser as ad,
        bid,
        clickability,
        clickability_sd,
        prior_ctr,
        clicks,
        exposure
    from inputs.ads
    union all
    select
        term_id,
        ad_number,
        'simulated rival ' || (ad_number - real_ad_count) as ad,
        bid * exp(0.6 * bid_draw) as bid,
        least(prior_ctr * exp(0.5 * clickability_draw - 0.125), 1) as clickability,  -- Its mean is the prior.
        0 as clickability_sd,
        prior_ctr,
        null as clicks,  -- Each replication draws them.
        exposure
    from rival_draws
)

select
    searches.term as search,
    all_ads.ad,
    all_ads.bid,
    all_ads.clickability,
    all_ads.clickability_sd,
    all_ads.prior_ctr,
    all_ads.clicks,
    all_ads.exposure,
    searches.auctions / $logged_episodes as volume,
    searches.represented_auctions / $logged_episodes as weight,
    searches.represented_auctions
    / (select avg(others.represented_auctions order by others.term_id) from inputs.searches as others) as cold_weight
from all_ads
inner join inputs.searches as searches on all_ads.term_id = searches.term_id
order by searches.term, all_ads.ad_number
