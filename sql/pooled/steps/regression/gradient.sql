-- The negative log likelihood of each fit, under the index -fit_index, and its derivative by each coefficient.
-- `probe_value` is the same for a weighted least squares regression on pure noise. How much of the noise a factor fits
-- there estimates its effective degrees of freedom (Hutchinson's trace estimator).
-- input fitted_means: pooled/steps/regression/fitted_means, on the working weights
-- input design_matrix: pooled/steps/regression/design_matrix
with cells as materialized (
    select
        fit_index,
        cell_index,
        (events + 1 / cell_variance) * ln(1 + cell_variance * mean) - events * ln(mean) as loss,
        (mean - events) * prior_weight(cell_variance, mean) as residual,
        (weight * probe_fit / 2 - noise * sqrt(weight)) * probe_fit as probe_loss,
        weight * probe_fit - noise * sqrt(weight) as probe_residual
    from inputs.fitted_means
)

select -fit_index as coefficient_index, sum(loss) as value, sum(probe_loss) as probe_value from cells
group by fit_index
union all
select
    matrix.coefficient_index,
    sum(matrix.value * cells.residual) as value,
    sum(matrix.value * cells.probe_residual) as probe_value
from inputs.design_matrix as matrix
inner join cells on matrix.cell_index = cells.cell_index
group by matrix.coefficient_index
