-- How the last forecast issued for the report's week did, within the scope. Empty if none was issued in time.
-- grain: week
-- kind: view
-- schema: reporting
select
    f.week,
    f.terms,  -- That were expected to have impressions.
    f.forecast as expected_clicks,
    cast(f.observed as bigint) as clicks,
    f.share_inside  -- Of their 90% intervals.
from reporting.forecast_totals as f
inner join reporting.selection as s on f.week = s.week
where f.measure = 'clicks'
