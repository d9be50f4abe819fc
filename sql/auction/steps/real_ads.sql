-- The `max_ads` most shown ads of each search. An ad with no bid on record bids its cost per click. One with neither,
-- as when it was never clicked, bids the mean of its advertiser's other ads, or else of all ads.
-- The means are rounded to 32 bits, so that the order in which threads add does not change them.
-- grain: term_id, advertiser
-- input searches: The step searches.
with advertiser_means as (
    select
        advertiser,
        cast(avg(coalesce(bid, cost_per_click)) as float) as bid
    from clickability
    group by advertiser
),

overall_mean as (
    select cast(avg(coalesce(bid, cost_per_click)) as float) as bid
    from clickability
)

select
    ads.term_id,
    coalesce(ads.advertiser, '(unnamed)') as advertiser,
    coalesce(ads.bid, ads.cost_per_click, advertiser_means.bid, overall_mean.bid) as bid,
    case
        when ads.bid is not null then 'bid'
        when ads.cost_per_click is not null then 'cost'
        else 'mean'
    end as bid_basis,
    least(ads.clickability, 1) as clickability,
    ads.clickability_sd,
    least(ads.prior_ctr, 1) as prior_ctr,
    ads.clicks,
    ads.exposure,
    row_number() over (partition by ads.term_id order by ads.impressions desc, ads.advertiser asc) as ad_number
from clickability as ads
inner join inputs.searches as searches on ads.term_id = searches.term_id
inner join advertiser_means on ads.advertiser is not distinct from advertiser_means.advertiser
cross join overall_mean
qualify ad_number <= $max_ads  -- noqa: RF02
