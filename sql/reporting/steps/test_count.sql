-- How many tests of the report's week had a baseline of three weeks or more.
select count(*) as tests
from alerting.tests as t
inner join reporting.selection as s on t.week = s.week
where t.history_weeks >= 3
