-- Each cell's expected events under the given effects, and its fitted value in the probe regression.
-- input cells: pooled/steps/regression/sampled_cells, or working_weights
-- input design_matrix: pooled/steps/regression/design_matrix
-- input effects: coefficient_index, effect and probe_effect
with linear_predictors as (
    select
        matrix.cell_index,
        sum(matrix.value * effects.effect) as effect,
        sum(matrix.value * effects.probe_effect) as probe_effect
    from inputs.design_matrix as matrix
    inner join inputs.effects as effects on matrix.coefficient_index = effects.coefficient_index
    group by matrix.cell_index
)

select
    cells.*,  -- noqa: AM04
    cells.exposure * cells.overall_rate * exp(least(greatest(predictors.effect, -30), 30)) as mean,
    predictors.probe_effect as probe_fit
from inputs.cells as cells
inner join linear_predictors as predictors on cells.cell_index = predictors.cell_index
