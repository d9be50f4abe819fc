-- The fitted effects but for those of terms and clusters, which the credibility steps compute for every term on every
-- date. The intercept becomes the log rate at a `covariate` of 0.
-- input effects: coefficient_index, effect, variance
-- input coefficients: pooled/steps/regression/coefficients
-- input sampled_cells: pooled/steps/regression/sampled_cells
-- input fits: as_of, fit_index
with centres as (
    select fit_index, max(overall_rate) as overall_rate, max(mean_covariate) as mean_covariate
    from inputs.sampled_cells
    group by fit_index
),

crossed as (
    select
        coefficients.fit_index, coefficients.factor, coefficients.level, effects.effect, effects.variance,
        sum(if(coefficients.factor = 'covariate', effects.effect, 0))
            over (partition by coefficients.fit_index) as slope
    from inputs.coefficients as coefficients
    inner join inputs.effects as effects on coefficients.coefficient_index = effects.coefficient_index
    where coefficients.factor not in ('term', 'level1', 'level2', 'level3', 'level4')
)

select
    fits.as_of as fit_date,
    crossed.factor,
    crossed.level,
    crossed.effect + if(
        crossed.factor = 'intercept', ln(centres.overall_rate) - crossed.slope * centres.mean_covariate, 0
    ) as effect,
    crossed.variance
from crossed
inner join centres on crossed.fit_index = centres.fit_index
inner join inputs.fits as fits on crossed.fit_index = fits.fit_index
