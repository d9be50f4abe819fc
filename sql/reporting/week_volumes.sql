-- The paper's figure 1 for the report's week. With no week, it is for the rows that fit none, or else the last week.
-- grain: volume
-- kind: view
-- schema: reporting
select
    h.volume,
    h.terms,
    h.frequency_rank
from volume_histogram as h
inner join reporting.selection as s on s.week is null or h.week = s.week
qualify dense_rank() over (order by h.week desc nulls first) = 1
order by h.volume
