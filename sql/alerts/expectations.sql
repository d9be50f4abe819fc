-- Each subject's expected values for a week, from its own baseline and the account's.
-- grain: week, level, subject_id
-- kind: inline by week
-- schema: alerting
with baselines as (
    select * from alerting.baselines
),

accounts as (
    select
        week,
        sum(cost) as cost,
        sum(baseline_cost) as baseline_cost,
        nullif(ratio_of_sums(cost, clicks), 0) as cpc,
        rate(sum(earlier_conversions), sum(earlier_tracked_clicks)) as conversion_rate,
        rate(sum(earlier_tracked_cost), sum(earlier_conversions)) as cpa
    from baselines
    where level = 0
    group by week
)

select
    b.*,  -- noqa: AM04
    a.cost as account_cost,
    a.cpa as account_cpa,
    coalesce(b.recent_cpc, 0) > 0 and b.baseline_clicks >= 5 and b.baseline_cost > 0 as has_cost_history,
    a.baseline_cost > 0 and b.cost >= 0.01 * a.cost and b.cost >= 5 * a.cpc as has_large_cost,
    greatest(b.baseline_cost, 0.005 * a.cost, 2 * a.cpc) as new_subject_cost,
    a.cpc as account_cpc,
    nullif(rate(b.baseline_cost, b.baseline_clicks), 0) as baseline_cpc,
    -- Campaigns, and all subjects of a slice, have no pooled prediction, and are compared with their own CTR.
    coalesce(b.expected_clicks, b.impressions * rate(b.baseline_clicks, b.baseline_impressions)) as ctr_clicks,
    coalesce(rate(b.expected_variance, power(b.expected_clicks, 2)), rate(0.5, b.baseline_clicks)) as ctr_variance,
    -- The prior is one conversion at the account's rate.
    b.clicks * rate(b.earlier_conversions + 1, b.earlier_tracked_clicks + rate(1, a.conversion_rate))
        as baseline_conversions
from baselines as b
inner join accounts as a on b.week = a.week
where not b.is_redundant and (b.clicks > 0 or b.baseline_clicks > 0 or b.expected_clicks >= 2)
