-- The period's terms that cost something, by cost descending, in the columns of `reporting.term_periods`.
-- grain: term
-- kind: view
-- schema: reporting
select * from reporting.term_periods  -- noqa: AM04
where term_id is not null and cost > 0
order by round(cost, 6) desc, term asc
