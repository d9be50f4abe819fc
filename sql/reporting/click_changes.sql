-- The terms whose clicks changed most from the previous period, whatever the cause. Empty if there is none.
-- grain: term
-- kind: view
-- schema: reporting
select
    t.term,
    t.previous_impressions,
    t.impressions,
    t.previous_clicks,
    t.clicks,
    t.clicks - t.previous_clicks as change
from reporting.term_periods as t
inner join reporting.selection as s on s.previous_start is not null
where t.clicks <> t.previous_clicks and t.term_id is not null
order by abs(t.clicks - t.previous_clicks) desc, t.term asc
