-- The week of the present forecast. Its driver stores that forecast under data/, unless it was issued before.
-- kind: table
-- schema: pooled
-- when: pooled_enabled
-- driver: ctrwh.estimation.issuing.issue_forecast
-- steps: pooled/steps/issues
-- keeps: forecasts
select cast(week as date) as week from pooled.horizon
