-- Each advertiser's rate on each term as it would be in position 1 on an exact match: clicks over exposure, shrunk
-- towards the term's estimate by as much as advertisers are found to differ.
-- grain: term_id, advertiser
-- kind: table
-- when: pooled_enabled
-- driver: ctrwh.estimation.ads.estimate_unseen_terms
-- steps: pooled/steps/clickability
-- input unseen_rates: pooled/steps/clickability/unseen_rates
with match_effects as (
    select level as match_type, effect - coalesce(max(if(level = 'exact', effect, null)) over (), 0) as effect
    from pooled.forecast_effects
    where factor = 'match_type'
),

ads as (
    select
        totals.term_id,
        totals.advertiser,
        sum(totals.impressions) as impressions,
        sum(totals.clicks) as clicks,
        sum(totals.first_clicks) as first_clicks,
        sum(
            (totals.impressions - totals.first_click_impressions) * coalesce(biases.bias, assumed_bias(totals.position))
            * if(totals.position is null, 1, exp(coalesce(match_effects.effect, 0)))
        ) as exposure,
        sum(totals.cost) / nullif(sum(totals.costed_clicks), 0) as cost_per_click,
        unpack_bid(max(totals.dated_bid)) as bid
    from pooled.ad_totals as totals
    left join position_bias as biases on totals.position = biases.position
    left join match_effects on totals.match_type = match_effects.match_type
    group by totals.term_id, totals.advertiser
),

term_rates as (
    select term_id, cast(ctr as double) as ctr, cast(prior_ctr as double) as prior_ctr from pooled.term_estimates
    union all
    select term_id, ctr, ctr as prior_ctr from inputs.unseen_rates
),

estimated as materialized (
    select
        ads.*,
        term_rates.ctr,
        term_rates.prior_ctr,
        ads.clicks - ads.first_clicks as events,
        term_rates.ctr * ads.exposure as expected
    from ads
    inner join term_rates on ads.term_id = term_rates.term_id
),

-- The term's estimate is that of its top ads, so it is scaled to a typical one. No ad counts for over 20 clicks.
typical as (
    select (sum(events / (1 + expected / 20)) + 20) / (sum(expected / (1 + expected / 20)) + 20) as scale from estimated
),

-- The relative variance of advertisers within a term, by the method of moments.
advertisers as (
    select
        typical.scale,
        greatest(
            (sum((power(ad.events - typical.scale * ad.expected, 2) - ad.events) / power(5 + ad.expected, 2)) + 0.5)
            / (sum(power(typical.scale * ad.expected / (5 + ad.expected), 2)) + 5),
            0.02
        ) as variance
    from estimated as ad
    cross join typical
    group by typical.scale
),

posterior as (
    select
        ad.*,
        advertisers.scale,
        advertisers.variance / (1 + advertisers.variance * ad.events) as relative_variance,
        least(
            ad.ctr * advertisers.scale
            * posterior_multiplier(advertisers.variance, ad.events, advertisers.scale * ad.expected),
            1
        ) as mean
    from estimated as ad
    cross join advertisers
)

select
    cast(ad.term_id as bigint) as term_id,  -- See `terms`.
    cast(ad.advertiser as varchar) as advertiser,  -- Null where the data names none.
    cast(ad.impressions as bigint) as impressions,  -- Over all rows and all time.
    cast(ad.clicks as bigint) as clicks,  -- Over all rows and all time.
    cast(ad.mean as double) as clickability,  -- The chance of a click in position 1.
    cast(least(ad.prior_ctr * ad.scale, 1) as double) as prior_ctr,  -- From the term's words, contexts and clusters.
    cast(coalesce(ad.bid, listed.bid) as double) as bid,  -- The latest in its rows, or else in a bids file.
    cast(ad.cost_per_click as double) as cost_per_click,  -- Null where it has no click with a cost.
    cast(ad.exposure + ad.first_clicks / ad.mean as double)
        as exposure,  -- Impressions times their position's and match type's effect, with those that a report left out.
    cast(ad.mean * sqrt(ad.relative_variance) as double) as clickability_sd  -- The posterior standard deviation.
from posterior as ad
left join staging.bids as listed on ad.term_id = listed.term_id and ad.advertiser = listed.advertiser
