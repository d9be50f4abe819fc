-- The periods by which an account had had no conversion for two days or more, although its clicks should have brought
-- ten at the rate of the 28 periods before, and chance would explain that under once in 8,000 times. That suggests
-- broken conversion tracking.
-- grain: source, advertiser, period_end
-- kind: view
-- schema: alerting
with periods as (
    select source, advertiser, period_start, period_end, sum(clicks) as clicks, sum(conversions) as conversions
    from account_totals
    where in_main_channel and conversions is not null and period_end is not null and clicks > hidden_clicks
    group by source, advertiser, period_start, period_end
),

-- A run is a period with a conversion, and those with none after it.
numbered as (
    select
        *,
        sum(if(conversions > 0, 1, 0)) over (partition by source, advertiser order by period_end, period_start) as run,
        sum(conversions) over recent as recent_conversions,
        sum(clicks) over recent as recent_clicks,
        max(period_end) over (partition by source, advertiser) as last_day
    from periods
    window recent as (partition by source, advertiser order by period_end, period_start rows 27 preceding)
),

runs as (
    select
        source, advertiser, period_end, last_day,
        run = max(run) over (partition by source, advertiser) as is_ongoing,
        min(if(conversions > 0, null, period_start)) over run_so_far as gap_start,
        cast(sum(if(conversions > 0, 0, clicks)) over run_so_far as bigint) as clicks,
        first_value(recent_conversions) over run_so_far as earlier_conversions,
        first_value(recent_clicks) over run_so_far as earlier_clicks
    from numbered
    where run > 0
    window run_so_far as (partition by source, advertiser, run order by period_end, period_start)
)

select
    source,
    advertiser,
    gap_start,  -- The first day with no conversion.
    period_end,
    clicks,  -- From gap_start to period_end.
    clicks * rate(earlier_conversions, earlier_clicks) as expected_conversions,
    last_day,  -- The end of the account's last period with clicks.
    is_ongoing  -- Whether the gap lasts until last_day.
from runs
where
    period_end > gap_start and earlier_conversions >= 10 and clicks * rate(earlier_conversions, earlier_clicks) >= 10
    -- Minus the log of the chance that all the conversions would fall among the earlier clicks.
    and earlier_conversions * ln(1 + rate(clicks, earlier_clicks)) >= 9
