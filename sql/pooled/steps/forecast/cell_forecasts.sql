-- Each cell's impressions and clicks in a week like its recent ones. The weekly mean of its last days gets the
-- credibility clicks / (clicks + 10) against that of its last weeks, so a busy cell follows a change at once.
-- input cells: pooled/steps/history/recent_rates
with weighted as (
    select
        *,
        prior_weight(0.1, (ctr * medium_exposure + medium_first_clicks) / medium_weeks) as medium_share
    from inputs.cells
),

scaled as (
    select
        *,
        coalesce(medium_share / medium_weeks, 0) as medium_scale,
        coalesce((1 - medium_share) / short_weeks, 0) as short_scale
    from weighted
)

select
    as_of, term_id, context_id, in_scope, impressions, exposure, events, ctr, relative_variance,
    unshared_relative_variance, credibility, context_effect, long_rate,
    covariate_effect as volume_effect,
    least(sibling_rate * trend * correction, 0.99) as prior_ctr,
    trend * correction as trend_factor,
    medium_scale * medium_impressions + short_scale * short_impressions as expected_impressions,
    medium_scale * (ctr * medium_exposure + medium_first_clicks)
    + short_scale * (ctr * short_exposure + short_first_clicks) as expected_clicks,
    medium_scale * medium_impressions + short_scale * short_impressions + 1e-6 * impressions + 1e-30 as mix_weight
from scaled
