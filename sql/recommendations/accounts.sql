-- Each account's totals over the window, its targets, and whether its data supports recommendations.
-- With no target set, advice must hold for any target from 1.5 times stricter to 1.5 times looser than the account's
-- own CPA and ROAS.
-- grain: account_id
-- kind: table
-- schema: recommend
with sums as (
    select
        p.account_id, p.advertiser_id, p.source, p.advertiser, p.report_kind,
        s.recommend_conversion_lag_days as lag_days,
        bool_or(p.is_dated) as is_dated,
        min(p.period_start) as first_day,
        max(p.period_end) as last_day,
        min(if(p.age = 0, p.gap_start, null)) as gap_start,
        sum(p.clicks) as clicks,
        sum(p.cost) as cost,
        sum(p.conversions) as conversions,
        nullif(ratio_of_sums(p.conversion_value, p.cost), 0) as roas,
        ratio_of_sums(p.conversion_value, p.conversions) as value_per_conversion,
        sum(p.clicks * p.mature_share) as mature_clicks,
        sum(if(p.mature_share > 0, p.conversions, 0)) as mature_conversions,
        sum(if(p.age < s.recommend_conversion_lag_days + 7, p.clicks * p.mature_share, 0)) as latest_clicks,
        sum(if(p.age < s.recommend_conversion_lag_days + 7, p.conversions, 0)) as latest_conversions
    from recommend.periods as p
    cross join settings as s
    group by all
),

rates as (
    select
        s.*,
        t.target_cpa,
        t.target_roas,
        t.target_cpa is null and t.target_roas is null as is_target_assumed,
        rate(s.cost, s.conversions) as cpa,
        nullif(rate(s.mature_conversions, s.mature_clicks), 0) as conversion_rate,
        s.latest_clicks * rate(s.conversions - s.latest_conversions, s.mature_clicks - s.latest_clicks)
            as expected_conversions
    from sums as s
    left join recommend.targets as t on s.source = t.source and s.advertiser is not distinct from t.advertiser
)

select
    r.account_id, r.advertiser_id, r.source, r.advertiser, r.report_kind,
    r.report_kind = sources.report_kind as is_in_use,  -- Whether `performance` holds this kind of report.
    case
        when r.is_dated and days_between(r.last_day, max(r.last_day) over ()) > 28 then 'inactive'
        when days_between(r.gap_start, r.last_day) >= r.lag_days then 'tracking_gap'
        when r.expected_conversions >= 20 and r.latest_conversions < 0.2 * r.expected_conversions then 'tracking_gap'
        when r.conversions < 15 or r.cost <= 0 then 'few_conversions'
        when r.target_roas is not null and r.roas is null then 'no_conversion_values'
        else 'ready'
    end as status,
    if(r.is_dated, r.first_day, null) as first_day,
    if(r.is_dated, r.last_day, null) as last_day,
    sources.platform, money.currency, r.cost, r.conversions, r.cpa, r.value_per_conversion,
    r.conversion_rate,  -- Of the mature clicks; null if there are none.
    -- The share of their usual conversions that the immature clicks show so far.
    coalesce(least(rate(
        r.conversions - r.mature_conversions, (r.clicks - r.mature_clicks) * r.conversion_rate
    ), 1), 1) as completeness,
    r.is_target_assumed,
    if(r.is_target_assumed, r.cpa / 1.5, r.target_cpa) as min_cpa,
    if(r.is_target_assumed, r.cpa * 1.5, r.target_cpa) as max_cpa,
    if(r.is_target_assumed, r.roas / 1.5, r.target_roas) as min_roas,
    if(r.is_target_assumed, r.roas * 1.5, r.target_roas) as max_roas
from rates as r
inner join sources on r.source = sources.source
cross join staging.reporting_currency as money
