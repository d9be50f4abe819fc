-- The alerts of the weeks in the report's period, largest cost impact first, without those that repeat others.
-- grain: week, metric, level, subject_id
-- kind: view
-- schema: reporting
select a.*  -- noqa: AM04
from alerts as a
inner join reporting.week_dates as d on a.week = d.week
inner join reporting.selection as s
    on if(s.week is null, is_within(d.period_start, d.period_end, s.period_start, s.period_end), a.week = s.week)
where not a.echo
order by round(abs(a.cost_impact), 6) desc nulls last, a.p_value asc, a.week asc, a.rank asc
