-- The rows in use of every search-term report, whichever kind `performance` holds, with the same columns.
-- Keyword and search-term reports show the same traffic: never add them.
-- kind: view by week
select * from performance  -- noqa: AM04
where report_kind = 'search_terms'
union all
select * from staging.secondary_performance
where report_kind = 'search_terms'
