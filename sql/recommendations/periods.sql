-- Each account's periods within `recommend.window_days` of its last day, and the share of each that is evidence.
-- An account is one advertiser's rows in one kind of report from one source.
-- grain: account_id, period_start, period_end
-- kind: table
-- schema: recommend
-- when: pooled_enabled
with totals as (
    select
        source, advertiser, report_kind, is_dated, period_start, period_end,
        max(period_end) over (partition by source, advertiser, report_kind) as last_day,
        days_between(period_start, period_end) + 1 as day_count,
        sum(clicks) as clicks,
        sum(cost) as cost,
        sum(conversions) as conversions,
        sum(conversion_value) as conversion_value
    from recommend.tracked_rows
    group by source, advertiser, report_kind, is_dated, period_start, period_end
),

aged as (
    select
        t.source, t.advertiser, t.report_kind, t.is_dated, t.period_start, t.period_end, t.day_count,
        days_between(t.period_end, t.last_day) as age,
        t.clicks, t.cost, t.conversions, t.conversion_value,
        min(g.gap_start) as gap_start
    from totals as t
    left join alerting.tracking_gaps as g
        on
            t.source = g.source and t.advertiser is not distinct from g.advertiser
            and t.period_start >= g.gap_start and g.period_end between t.period_end and t.last_day
    group by all
)

select
    cast(compound_key(a.source, a.advertiser, a.report_kind) as bigint) as account_id,
    cast(compound_key(a.source, a.advertiser, null) as bigint) as advertiser_id,
    cast(a.source as varchar) as source,
    cast(a.advertiser as varchar) as advertiser,
    cast(a.report_kind as varchar) as report_kind,
    cast(a.is_dated as boolean) as is_dated,
    cast(a.period_start as date) as period_start,
    cast(a.period_end as date) as period_end,
    cast(a.age as int) as age,  -- Days from its end to the account's last day.
    cast(a.gap_start as date) as gap_start,  -- The first day of the tracking gap that holds it, if any.
    cast(if(a.gap_start is null, 1 - latest_share(a.age, a.day_count, s.recommend_conversion_lag_days), 0) as double)
        as mature_share,  -- The share of its days that are before the conversion lag, and in no tracking gap.
    cast(latest_share(a.age, a.day_count, 28) as double) as recent_share,  -- The share of its days among the last 28.
    cast(a.clicks as double) as clicks,
    cast(a.cost as double) as cost,
    cast(a.conversions as double) as conversions,
    cast(a.conversion_value as double) as conversion_value
from aged as a
cross join settings as s
where a.age < s.recommend_window_days
