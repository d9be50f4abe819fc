-- The forecast for $week as it is stored, numbered $issue. Terms with no recent traffic are left out.
select
    cast($week as date) as week,
    cast($issue as int) as issue,
    term_id,
    ctr,
    relative_variance as spread,
    expected_impressions,
    volume_variance as volume_spread,
    expected_clicks
from pooled.term_estimates
where expected_impressions > 0
