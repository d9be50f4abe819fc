-- The paper's figure 2, for the same rows as `reporting.week_volumes`.
-- grain: decile, position
-- kind: view
-- schema: reporting
select
    c.decile,
    c.position,
    c.impressions,
    c.ctr,
    c.relative_ctr
from ctr_by_decile_rank as c
inner join reporting.selection as s on s.week is null or c.week = s.week
qualify dense_rank() over (order by c.week desc nulls first) = 1
order by c.decile, c.position
