-- The terms that converted in loaded days after the report's period.
select distinct p.term_id
from performance as p
inner join reporting.selection as s on p.period_start > s.period_end and is_listed(p.source, s.sources)
where p.in_main_channel and (p.conversions > 0 or p.conversion_value > 0)
