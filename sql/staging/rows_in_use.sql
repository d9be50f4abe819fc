-- The rows that the models learn from: those of `performance`, without organic rows where paid ones are loaded.
-- kind: inline by week
-- schema: staging
select * from staging.active_rows  -- noqa: AM04
where is_main_report and in_main_channel
