-- Each ad's totals in each position, over all rows and all time.
-- grain: term_id, advertiser, ad, match_type, position
-- kind: table
-- schema: pooled
-- when: pooled_enabled
-- driver: ctrwh.estimation.ads.sum_ad_totals
-- steps: pooled/steps/ads
-- input sums: pooled/steps/ads/ad_sums
select
    cast(term_id as bigint) as term_id,
    cast(advertiser as varchar) as advertiser,
    cast(ad as varchar) as ad,
    cast(match_type as varchar) as match_type,
    cast(position as int) as position,
    cast(impressions as bigint) as impressions,
    cast(clicks as bigint) as clicks,
    cast(first_clicks as bigint) as first_clicks,  -- See the macro.
    cast(first_click_impressions as double) as first_click_impressions,
    cast(cost as double) as cost,
    cast(costed_clicks as bigint) as costed_clicks,  -- Those whose cost is known.
    cast(dated_bid as bigint) as dated_bid  -- See `pack_bid`.
from inputs.sums
