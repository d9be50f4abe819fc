-- For each coefficient, the second derivative of the negative log likelihood, and its score for the probe's noise.
-- For each fit, under the index -fit_index, the two columns hold what Schall's update of the cell variance needs: the
-- gamma deviance of the cells' multipliers, and their effective number.
-- input cells: pooled/steps/regression/working_weights
-- input design_matrix: pooled/steps/regression/design_matrix
select
    -fit_index as coefficient_index,
    sum(2 * (multiplier - 1 - ln(multiplier))) as curvature,
    sum(cell_variance * weight * (1 - noise * sqrt(weight) * previous_probe_fit)) as noise_score
from inputs.cells
group by fit_index
union all
select
    matrix.coefficient_index,
    sum(matrix.value * matrix.value * cells.weight * cells.multiplier) as curvature,
    sum(matrix.value * cells.noise * sqrt(cells.weight)) as noise_score
from inputs.design_matrix as matrix
inner join inputs.cells as cells on matrix.cell_index = cells.cell_index
group by matrix.coefficient_index
