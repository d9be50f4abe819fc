-- The rows that were known before a week.
-- input rows: `recommend.tracked_rows`
select * from inputs.rows  -- noqa: AM04
where is_dated and period_end < $week
