-- The last forecast issued for the week after the report's, or the present one if its period is no week.
-- grain: term
-- kind: view
-- schema: reporting
with forecasts as (
    select f.term, f.ctr, f.ctr_low, f.ctr_high, f.expected_impressions, f.expected_clicks, f.clicks_low, f.clicks_high
    from issued_forecasts as f
    inner join reporting.selection as s on f.week = add_days(s.week, 7)
    where f.latest
    union all
    select f.term, f.ctr, f.ctr_low, f.ctr_high, f.expected_impressions, f.expected_clicks, f.clicks_low, f.clicks_high
    from forecast as f
    inner join reporting.selection as s on s.week is null
)

select
    term,
    ctr,
    ctr_low,  -- Low end of the 90% interval.
    ctr_high,  -- Its high end.
    expected_impressions,
    expected_clicks,
    clicks_low,  -- Low end of the 90% range.
    clicks_high  -- Its high end.
from forecasts
where coalesce(expected_impressions, 1) > 0
order by round(coalesce(expected_clicks, ctr), 6) desc, term asc
