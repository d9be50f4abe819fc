-- The design matrix in coordinate form.
-- input design_entries: pooled/steps/regression/design_entries
-- input coefficients: pooled/steps/regression/coefficients
select entries.cell_index, coefficients.coefficient_index, entries.value
from inputs.design_entries as entries
inner join inputs.coefficients as coefficients
    on
        entries.fit_index = coefficients.fit_index and entries.factor = coefficients.factor
        and entries.level = coefficients.level
