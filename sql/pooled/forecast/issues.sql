-- The stored forecasts, copied into the warehouse.
-- grain: week, issue, term_id
-- kind: by week
-- schema: pooled
with latest as (
    select
        week,
        max(issue) as issue
    from stored.forecasts
    group by week
)

select
    forecasts.week,
    forecasts.issue,
    forecasts.issue = latest.issue as latest,
    forecasts.term_id,
    forecasts.ctr,
    forecasts.spread as relative_variance,
    forecasts.expected_impressions,
    coalesce(forecasts.expected_clicks, forecasts.ctr * forecasts.expected_impressions) as expected_clicks,
    forecasts.volume_spread as volume_variance
from stored.forecasts as forecasts
inner join latest on forecasts.week = latest.week
