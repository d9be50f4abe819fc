-- The 20 terms with the largest gaps from their predicted clicks that left their 90% range, but may well be noise.
-- grain: subject_id
-- kind: view
-- schema: reporting
with ranges as (
    select
        t.level, t.subject_id, t.impressions, t.clicks,
        t.expected_amount as expected_clicks,
        count_bound(t.expected_amount, t.click_variance, -z_90()) as expected_low,
        count_bound(t.expected_amount, t.click_variance, z_90()) as expected_high
    from alerting.tests as t
    inner join reporting.selection as s on t.week = s.week
    anti join alerting.attributions as a on t.week = a.week and t.metric = a.metric and t.subject_id = a.subject_id
    where t.level = 0 and t.metric = 'ctr'
)

select
    r.level,  -- Always 0, for a term.
    r.subject_id,  -- The term_id.
    t.term as label,
    r.impressions,
    r.clicks,
    r.expected_clicks,
    r.expected_low,  -- Low end of the 90% predictive interval.
    r.expected_high,  -- Its high end.
    r.clicks - r.expected_clicks as clicks_at_stake,  -- Observed minus expected clicks.
    rate(r.clicks, r.impressions) as ctr,
    rate(r.expected_clicks, r.impressions) as expected_ctr  -- What earlier weeks predicted for these impressions.
from ranges as r
inner join reporting.term_periods as t on r.subject_id = t.term_id
where r.clicks not between r.expected_low and r.expected_high
order by round(abs(r.clicks - r.expected_clicks), 6) desc, t.term asc
limit 20
