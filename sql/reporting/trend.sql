-- The account's measures in each complete week of the half year up to the report's period, beside the issued forecast.
-- Where no week is complete, the rows' own periods stand in, such as months.
-- grain: measure, period_start, period_end
-- kind: view
-- schema: reporting
select
    m.week,
    m.measure,  -- As in `reporting.headline`.
    m.observed,
    f.forecast,  -- For the known terms in scope. Null if none was issued.
    f.forecast_low,
    f.forecast_high,
    m.period_start,
    m.period_end
from reporting.period_measures as m
left join reporting.forecast_totals as f on m.week = f.week and m.measure = f.measure
where m.role = 'trend' and m.observed is not null
order by m.measure, m.period_end, m.period_start
