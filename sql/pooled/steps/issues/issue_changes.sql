-- The number of the last forecast issued for $week (0 if none), and how many terms the present one would change.
with latest as (
    select coalesce(max(issue), 0) as issue from stored.forecasts
    where week = $week
),

issued as (
    select forecasts.term_id, forecasts.ctr, forecasts.expected_impressions
    from stored.forecasts as forecasts
    inner join latest on forecasts.issue = latest.issue
    where forecasts.week = $week  -- noqa: RF02
),

present as (
    select term_id, ctr, expected_impressions from pooled.term_estimates
    where expected_impressions > 0
),

changes as (
    select count(*) as term_count
    from present
    full join issued on present.term_id = issued.term_id
    where not coalesce(
        abs(present.ctr - issued.ctr) <= 1e-4 * present.ctr
        and abs(present.expected_impressions - issued.expected_impressions) <= 1e-4 * present.expected_impressions,
        false
    )
)

select latest.issue, changes.term_count
from latest
cross join changes
