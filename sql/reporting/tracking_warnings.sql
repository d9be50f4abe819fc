-- The accounts whose conversions had stopped by the end of the report's period. See `alerting.tracking_gaps`.
-- grain: source, advertiser
-- kind: view
-- schema: reporting
with last_conversions as (
    select t.source, t.advertiser, max(t.period_end) as period_end
    from account_totals as t
    inner join reporting.selection as s on coalesce(t.period_end <= s.period_end, true)
    where t.conversions > 0 and t.clicks > t.hidden_clicks
    group by t.source, t.advertiser
)

select g.source, g.advertiser, g.gap_start, g.period_end, g.clicks, g.expected_conversions
from alerting.tracking_gaps as g
inner join reporting.selection as s on is_within(g.period_end, g.period_end, s.period_start, s.period_end)
inner join last_conversions as c
    on g.source = c.source and g.advertiser is not distinct from c.advertiser and g.gap_start > c.period_end
cross join settings
-- An ongoing gap that began within the conversion lag may only lack conversions that have yet to be credited.
where not g.is_ongoing or days_between(g.gap_start, g.last_day) >= settings.recommend_conversion_lag_days
qualify row_number() over (partition by g.source, g.advertiser order by g.period_end desc) = 1
order by g.expected_conversions desc, g.source asc, g.advertiser asc
