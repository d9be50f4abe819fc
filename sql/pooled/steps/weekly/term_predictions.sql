-- Each term's expected clicks in each week, in scope and in all, with their variances. Its cells share the uncertainty
-- of the term's own multiplier, so that part of their standard deviations adds up.
-- input cells: pooled/steps/weekly/cell_predictions
-- input listed_rows: pooled/steps/weekly/listed_rows
with means as (
    select
        cells.*,
        cells.ctr * (cells.current_impressions - coalesce(listed.impressions, 0))
        + coalesce(listed.expected_clicks, 0) as mean,
        coalesce(listed.row_count, 0) as certain_clicks
    from inputs.cells as cells
    left join inputs.listed_rows as listed
        on cells.as_of = listed.week and cells.term_id = listed.term_id and cells.context_id = listed.context_id
),

deviations as (
    select
        *,
        if(in_scope, 1, 0) as scope_weight,
        (mean - certain_clicks) * sqrt(greatest(relative_variance - unshared_relative_variance, 0)) as shared_deviation,
        (mean - certain_clicks) * (mean - certain_clicks) * unshared_relative_variance as cell_variance
    from means
),

sums as (
    select
        as_of,
        term_id,
        sum(scope_weight * current_impressions) as impressions,
        sum(scope_weight * mean) as mean,
        power(sum(scope_weight * shared_deviation), 2) + sum(scope_weight * cell_variance) as variance,
        sum(current_impressions) as all_impressions,
        sum(current_clicks) as all_clicks,
        sum(mean) as all_mean,
        power(sum(shared_deviation), 2) + sum(cell_variance) as all_variance
    from deviations
    group by as_of, term_id
)

select
    as_of as week,
    term_id,
    cast(least(mean / nullif(impressions, 0), if(impressions > 0, 0.999, null)) as float) as ctr,
    cast(variance / nullif(mean * mean, 0) as float) as relative_variance,
    cast(impressions as bigint) as impressions,
    cast(all_impressions as bigint) as all_impressions,
    cast(all_clicks as bigint) as all_clicks,
    cast(all_mean as float) as expected_clicks,
    cast(all_variance as float) as expected_variance
from sums
where all_impressions > 0
