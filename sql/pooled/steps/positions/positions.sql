-- Each position in the data, with the ads that identify its bias.
-- input moved_ads: pooled/steps/positions/moved_ads
with totals as (
    select
        position,
        cast(sum(impressions) as bigint) as impressions,
        cast(sum(clicks) as bigint) as clicks
    from pooled.ad_totals
    where position >= 1 and impressions > 0
    group by position
),

moved as (
    select
        position,
        count(*) as ads
    from inputs.moved_ads
    group by position
)

select
    totals.*,
    coalesce(moved.ads, 0) as ads,
    assumed_bias(totals.position) as assumed_bias
from totals
left join moved on totals.position = moved.position
