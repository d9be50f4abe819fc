-- Every forecast issued, beside what happened. A week has several if data arrived or changed while it lay ahead.
-- Terms with no recent traffic are left out.
-- grain: week, issue, term
-- kind: view
with issues as (
    select
        week,
        issue,
        latest,
        term_id,
        cast(ctr as double) as ctr,
        cast(relative_variance as double) as ctr_variance,
        cast(expected_impressions as double) as impressions,
        cast(expected_clicks as double) as clicks,
        cast(volume_variance as double) as volume_variance
    from pooled.issues
)

select
    issues.week,  -- The week forecast.
    issues.issue,  -- Counts the forecasts for that week, from 1.
    issues.latest,  -- Whether this is the last of them.
    terms.term,  -- The search term or keyword. Null if all its files have been unloaded.
    issues.ctr,  -- The rate expected in scope.
    ctr_bound(issues.ctr, issues.ctr_variance, -1) as ctr_low,  -- The lower end of its 90% interval.
    ctr_bound(issues.ctr, issues.ctr_variance, 1) as ctr_high,  -- The upper end.
    issues.impressions as expected_impressions,  -- In scope.
    issues.clicks as expected_clicks,  -- In scope.
    clicks_bound(issues.clicks, issues.ctr_variance, issues.volume_variance, -1)
        as clicks_low,  -- The lower end of the clicks' 90% interval.
    clicks_bound(issues.clicks, issues.ctr_variance, issues.volume_variance, 1) as clicks_high,  -- The upper end.
    if(weeks.week is null, null, coalesce(totals.impressions, 0))
        as impressions,  -- Counted in scope so far. Null until the week has data.
    if(weeks.week is null, null, coalesce(totals.clicks, 0)) as clicks,  -- Likewise.
    issues.term_id  -- Joins faster than the text.
from issues
left join weeks on issues.week = weeks.week
left join rollups.term_totals as totals on issues.week = totals.week and issues.term_id = totals.term_id
left join terms on issues.term_id = terms.term_id
