-- Each term's forecast in scope: its cells' rates, weighted by the impressions expected of each.
-- input cells: pooled/steps/forecast/cell_forecasts
-- input volume_variances: pooled/steps/forecast/volume_variances
with sums as (
    select
        as_of,
        term_id,
        sum(mix_weight * ctr) / sum(mix_weight) as ctr,
        (
            power(sum(mix_weight * ctr * sqrt(greatest(relative_variance - unshared_relative_variance, 0))), 2)
            + sum(power(mix_weight * ctr, 2) * unshared_relative_variance)
        ) / power(sum(mix_weight * ctr), 2) as relative_variance,
        sum(mix_weight * prior_ctr) / sum(mix_weight) as prior_ctr,
        sum(mix_weight * credibility) / sum(mix_weight) as credibility,
        sum(expected_impressions) as expected_impressions,
        sum(expected_clicks) as expected_clicks
    from inputs.cells
    where in_scope
    group by as_of, term_id
),

variances as materialized (
    select as_of, term_id, variance from inputs.volume_variances
)

select
    sums.as_of, sums.term_id, sums.ctr, sums.relative_variance, sums.prior_ctr, sums.credibility,
    if(sums.expected_impressions < 0.05, 0, sums.expected_impressions) as expected_impressions,
    if(sums.expected_impressions < 0.05, 0, sums.expected_clicks) as expected_clicks,
    -- The forecast's own error adds about half of a week's variance.
    1.5 * coalesce(own.variance, typical.variance, 0.25) as volume_variance
from sums
left join variances as own on sums.as_of = own.as_of and sums.term_id = own.term_id
left join variances as typical on sums.as_of = typical.as_of and typical.term_id is null
