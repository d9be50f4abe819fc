-- For each coefficient, the second derivative of the negative log likelihood, and the Fisher information that is left
-- when each cell's other effects are uncertain too. For each fit, under the index -fit_index, the same two columns hold
-- what Schall's update of the cell variance needs: the gamma deviance of the cells' multipliers, and their effective
-- number.
-- input fitted_means: pooled/steps/regression/fitted_means
-- input design_matrix: pooled/steps/regression/design_matrix
-- input effects: as for the fitted means
with cells as materialized (
    select
        fit_index,
        cell_index,
        cell_variance,
        posterior_multiplier(cell_variance, events, mean) as multiplier,
        mean * prior_weight(cell_variance, mean) as weight,
        1 / mean + cell_variance + variance as total_variance
    from inputs.fitted_means
)

select
    -fit_index as coefficient_index,
    sum(2 * (multiplier - 1 - ln(multiplier))) as curvature,
    sum(cell_variance / total_variance) as information
from cells
group by fit_index
union all
select
    matrix.coefficient_index,
    sum(matrix.value * matrix.value * cells.weight * cells.multiplier) as curvature,
    sum(matrix.value * matrix.value / (cells.total_variance - matrix.value * matrix.value * effects.cavity_variance))
        as information
from inputs.design_matrix as matrix
inner join cells on matrix.cell_index = cells.cell_index
inner join inputs.effects as effects on matrix.coefficient_index = effects.coefficient_index
group by matrix.coefficient_index
