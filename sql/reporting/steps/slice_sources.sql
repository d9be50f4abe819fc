-- A slice's `sources`, without the columns that count the whole source.
-- input rows: The slice's rows of `performance`.
select
    r.source, r.report_kind, max(r.channel) as channel, bool_or(r.in_main_channel) as in_main_channel,
    bool_or(r.clicked_only) as clicked_only,
    array_to_string(list_sort(array_agg(distinct l.platform)), ', ') as platform
from inputs.rows as r
inner join loads as l on r.load_id = l.load_id
group by r.source, r.report_kind
