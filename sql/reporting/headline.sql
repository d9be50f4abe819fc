-- The account's measures, hidden traffic included, against the previous period, the issued forecast and the target.
-- grain: measure
-- kind: view
-- schema: reporting
with measures as (
    select
        measure,
        sort_key,
        max(if(role = 'current', observed, null)) as observed,
        max(if(role = 'previous', observed, null)) as previous
    from reporting.period_measures
    group by measure, sort_key
),

targets as (
    select
        m.*,
        case m.measure
            when 'cpa' then nullif(s.recommend_target_cpa, 0) when 'roas' then nullif(s.recommend_target_roas, 0)
            when 'acos' then rate(1, s.recommend_target_roas)
        end as target
    from measures as m
    cross join settings as s
)

select
    m.measure,  -- impressions, clicks, ctr, cost, conversions, conversion_value, cpc, conversion_rate, cpa, roas, acos.
    m.observed,  -- Null for a ratio whose denominator is zero.
    m.previous,  -- Null if there is no period to compare with.
    rate(m.observed, m.previous) - 1 as change,
    f.forecast,  -- As issued before the week, for the known terms in scope. Null if none was issued.
    f.forecast_low,  -- Low end of the 90% range.
    f.forecast_high,  -- Its high end.
    rate(f.observed, f.forecast) - 1 as against_forecast,  -- forecast_observed over forecast, less 1.
    case
        when f.observed > f.forecast_high then 'above'
        when f.observed < f.forecast_low then 'below'
        when f.forecast_low is not null then 'within'
    end as verdict,  -- Where forecast_observed lies against the 90% range. Null while there is no range.
    f.observed as forecast_observed,  -- The measure over just the traffic that the forecast covers.
    m.target,
    rate(m.observed, m.target) - 1 as against_target
from targets as m
cross join reporting.selection as s
left join reporting.forecast_totals as f on m.measure = f.measure and s.week = f.week
where coalesce(m.observed, m.previous) is not null
order by m.sort_key
