-- The figures of the whole account, from the cells in scope, or from all if none is. Large cells have most of the
-- impressions and often far lower rates. So a term of unknown volume gets the volume effect that gives the right total
-- clicks when every cell is given it: calibration with impressions as the weights.
-- input cells: pooled/steps/forecast/cell_forecasts
with weighted as (
    select *, if(in_scope, 1, 1e-9) as weight from inputs.cells
    where impressions > 0
),

fitted as (
    select coalesce(max(effect), ln(0.05)) as intercept from pooled.forecast_effects
    where factor = 'intercept'
),

sums as (
    select
        (sum(weight * events) + 0.5 * max(weight)) / (sum(weight * exposure) + 10 * max(weight)) as overall_ctr,
        ln(sum(weight * impressions * trend_factor) / sum(weight * impressions)) as trend_effect,
        ln(sum(weight * impressions * long_rate) / sum(weight * impressions * long_rate / exp(volume_effect)))
            as volume_effect,
        sum(weight * impressions) / sum(weight) as mean_impressions
    from weighted
    having count(*) > 0
)

select
    least(sums.overall_ctr, 0.99) as overall_ctr,
    fitted.intercept + sums.trend_effect as intercept,
    sums.volume_effect,
    sums.mean_impressions
from sums
cross join fitted
