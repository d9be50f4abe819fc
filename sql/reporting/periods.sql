-- The report's period and the one that it is compared with. Rows belong to one by its week, or else by its dates.
-- grain: is_current
-- kind: inline
-- schema: reporting
select true as is_current, week, period_start, period_end, sources, includes_hidden from reporting.selection
union all
select false as is_current, previous_week, previous_start, previous_end, sources, includes_hidden
from reporting.selection
where previous_start is not null
