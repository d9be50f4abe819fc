-- The cells with their weights for one round. A cell's events are Poisson around its mean times a gamma multiplier,
-- whose variance is the fit's element of $cell_variances: a negative binomial regression with a log link.
-- input fitted_means: pooled/steps/regression/fitted_means
with cells as (
    select *, $cell_variances[fit_index] as cell_variance from inputs.fitted_means
)

select
    fit_index, cell_index, exposure, overall_rate, events, noise, cell_variance,
    probe_fit as previous_probe_fit,
    mean * prior_weight(cell_variance, mean) as weight,  -- The Fisher information about the cell's log rate.
    posterior_multiplier(cell_variance, events, mean) as multiplier
from cells
