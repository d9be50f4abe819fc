-- The totals of the forecast issued for the week after the report's: known terms, within the scope.
-- grain: week
-- kind: view
-- schema: reporting
select
    f.week,
    max(if(f.measure = 'impressions', f.forecast, null)) as expected_impressions,
    max(if(f.measure = 'clicks', f.forecast, null)) as expected_clicks,
    max(if(f.measure = 'ctr', f.forecast, null)) as ctr
from reporting.forecast_totals as f
inner join reporting.selection as s on f.week > s.week
group by f.week
