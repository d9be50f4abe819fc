-- CTR by the term's volume decile and the ad's position, over all rows in positions 1 to 5: the 2006 paper's figure 2.
-- grain: week, decile, position
-- kind: by week
with deciles as (
    select volumes.week, volumes.term_id, histogram.decile
    from paper.term_volumes as volumes
    inner join volume_histogram as histogram
        on volumes.week is not distinct from histogram.week and volumes.volume = histogram.volume
),

cells as (
    select
        loaded.week,
        coalesce(deciles.decile, 1) as decile,
        loaded.position,
        cast(sum(loaded.impressions) as bigint) as impressions,
        cast(sum(loaded.clicks) as bigint) as clicks
    from staging.rows_in_use as loaded
    left join deciles on loaded.week is not distinct from deciles.week and loaded.term_id = deciles.term_id
    where loaded.position is null or loaded.position <= 5
    group by all
)

select
    week,  -- First day of the week. Null for the rows that fit no one week, taken together.
    decile,  -- From 1, the rarest terms, to 10, by volume within the scope in the same week.
    position,  -- The paper's rank. Null for rows that have none, as in platform exports.
    impressions,  -- Times that an ad was shown.
    clicks,  -- Clicks on those ads.
    rate(clicks, impressions) as ctr,  -- Clicks over impressions.
    rate(clicks, impressions) / nullif(max(rate(clicks, impressions)) over (partition by week), 0)
        as relative_ctr  -- The CTR over that of the week's highest cell.
from cells
where impressions > 0
