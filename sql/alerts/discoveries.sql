-- The tests that pass the weighted Benjamini-Hochberg procedure, which runs over all metrics of a week together.
-- grain: week, metric, level, subject_id
-- kind: inline by week
-- schema: alerting
with weighted as (
    select
        *,
        weight / sum(weight) over (partition by week) as weight_share
    from alerting.tests
),

-- No test with a p-value above a half can be a discovery, and the macro `erfc` is inexact near zero.
candidates as (
    select
        *,
        erfc(erfc_argument) as p_value
    from weighted
    where erfc_argument > 0.4
),

ranked as (
    select
        *,
        row_number() over (partition by week order by p_value / weight_share, metric, level, subject_id) as p_rank
    from candidates
),

adjusted as (
    select
        *,
        min(p_value / weight_share / p_rank) over (partition by week order by p_rank desc) as q_value
    from ranked
)

select
    a.week, a.metric, a.level, a.subject_id, a.advertiser, a.campaign, a.terms, a.is_new, a.history_weeks,
    a.impressions, a.clicks, a.cost, a.conversions, a.amount, a.expected_amount, a.unit_cost, a.click_variance,
    a.p_value, a.q_value
from adjusted as a
cross join settings as s
where a.q_value <= s.report_false_discovery_rate and a.p_value <= s.report_false_discovery_rate
