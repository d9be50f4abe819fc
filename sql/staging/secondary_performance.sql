-- As `performance`, for the other report kind of the sources that have both.
-- kind: by week
-- schema: staging
select * exclude (is_main_report) from staging.active_rows  -- noqa: AM04
where not is_main_report
