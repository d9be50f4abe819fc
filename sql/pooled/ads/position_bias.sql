-- How much an ad's rate falls with its position, from the separable model: clicks are Poisson with mean impressions ×
-- bias of the position × clickability of the ad. Only ads seen in several positions identify it.
-- grain: position
-- kind: table
-- when: pooled_enabled
-- driver: ctrwh.estimation.positions.fit_position_biases
-- steps: pooled/steps/positions
-- input biases: position, bias, and the standard_error of its logarithm
-- input positions: pooled/steps/positions/positions
select
    cast(totals.position as int) as position,  -- 1 is the top.
    cast(fitted.bias as double) as bias,  -- Relative to position 1. Null where too few ads identify it.
    cast(fitted.bias * exp(-z_90() * fitted.standard_error) as double) as bias_low,  -- Of the 90% interval.
    cast(fitted.bias * exp(z_90() * fitted.standard_error) as double) as bias_high,  -- Of the 90% interval.
    cast(totals.ads as bigint) as ads,  -- Clicked ads in the fit that were seen here and in another position.
    cast(totals.impressions as bigint) as impressions,  -- Of all ads in this position.
    cast(rate(totals.clicks, totals.impressions) as double) as plain_ctr,  -- It falls too fast: better ads sit higher.
    cast(
        case when fitted.bias is null then 'Too few ads were seen in several positions to identify it.' end as varchar
    ) as note  -- Why there is no bias.
from inputs.positions as totals
left join inputs.biases as fitted on totals.position = fitted.position
