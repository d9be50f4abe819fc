-- For each volume that a term had in a week, the rate of its decile and the week's overall rate.
-- Equal volumes share a decile.
-- grain: week, impressions
-- kind: by week
-- schema: predictions
with volumes as (
    select
        week,
        impressions,
        count(*) as terms,
        cast(sum(impressions) as bigint) as volume,
        cast(sum(clicks) as bigint) as clicks
    from rollups.term_totals
    group by week, impressions
),

deciles as (
    select
        *,
        1 + 10 * (sum(volume) over (partition by week order by impressions) - volume)
        // sum(volume) over (partition by week) as decile
    from volumes
)

select
    week,
    impressions,
    terms,
    cast(decile as int) as decile,
    rate(sum(clicks) over (partition by week, decile), sum(volume) over (partition by week, decile)) as decile_rate,
    rate(sum(clicks) over (partition by week), sum(volume) over (partition by week)) as overall_rate
from deciles
