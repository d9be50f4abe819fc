-- Method 11's forecast for every known term: its rate in scope, and the impressions and clicks to expect there.
-- grain: term
-- kind: view
with estimates as (
    select
        term_id,
        cast(ctr as double) as ctr,
        cast(relative_variance as double) as ctr_variance,
        cast(expected_impressions as double) as impressions,
        cast(expected_clicks as double) as clicks,
        cast(volume_variance as double) as volume_variance
    from pooled.term_estimates
    union all
    select term_id, ctr, relative_variance as ctr_variance, 0e0 as impressions, 0e0 as clicks, 0e0 as volume_variance
    from pooled.unseen_estimates
),

dated as (
    select
        estimates.* replace (
            if(horizon.week is null, null, estimates.impressions) as impressions,
            if(horizon.week is null, null, estimates.clicks) as clicks
        ),
        horizon.week
    from estimates
    cross join pooled.horizon as horizon
)

select
    terms.term,  -- The search term or keyword.
    dated.week,  -- The week after the last complete one, or after the last period. Null if no row has a date.
    dated.ctr,  -- The expected rate in scope. For a clicked-only report, it allows for the rows left out.
    ctr_bound(dated.ctr, dated.ctr_variance, -1) as ctr_low,  -- The lower end of the 90% interval for the true rate.
    ctr_bound(dated.ctr, dated.ctr_variance, 1) as ctr_high,  -- Its upper end.
    dated.impressions as expected_impressions,  -- In scope, from its last days and weeks. Null if no row has a date.
    dated.clicks as expected_clicks,  -- The rate times those. In a clicked-only report, of its listed rows.
    clicks_bound(dated.clicks, dated.ctr_variance, dated.volume_variance, -1)
        as clicks_low,  -- The lower end of a 90% interval for the clicks that will be counted.
    clicks_bound(dated.clicks, dated.ctr_variance, dated.volume_variance, 1)
        as clicks_high,  -- Its upper end. It allows for the rate, the volume and chance.
    dated.term_id  -- Joins faster than the text.
from dated
inner join terms on dated.term_id = terms.term_id
