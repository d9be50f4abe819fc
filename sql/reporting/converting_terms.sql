-- The terms that converted, by value and then by conversions, in the columns of `reporting.term_periods`.
-- grain: term
-- kind: view
-- schema: reporting
select * from reporting.term_periods  -- noqa: AM04
where term_id is not null and (conversions > 0 or conversion_value > 0)
order by round(conversion_value, 6) desc nulls last, round(conversions, 6) desc, round(cost, 6) asc, term asc
