-- The complete weeks, with the days that their rows cover. A 7-day export that starts on another weekday than the
-- warehouse's weeks is filed under the week that holds most of it, and keeps its own dates here.
-- grain: week
-- kind: table
-- schema: reporting
with extents as (
    select
        w.week,
        min(t.period_start) as period_start,
        max(t.period_end) as period_end,
        min(t.period_start) < w.week or max(t.period_end) > add_days(w.week, 6) as is_offset
    from weeks as w
    left join account_totals as t on w.week = t.week and t.in_main_channel
    where w.complete
    group by w.week
)

select
    week,
    if(is_offset, period_start, week) as period_start,
    if(is_offset, period_end, add_days(week, 6)) as period_end
from extents
