-- How fully each week is covered, newest first, up to the week after the report's period. Hidden traffic is left out.
-- grain: week
-- kind: view
-- schema: reporting
select
    w.week,
    w.days_covered,
    w.complete,
    w.sources,
    w.impressions,
    w.clicks,
    rate(w.clicks, w.impressions) as ctr,
    w.cost  -- In the reporting currency.
from weeks as w
inner join reporting.selection as s on s.period_end is null or w.week <= add_days(s.period_end, 1)
order by w.week desc
limit 27
