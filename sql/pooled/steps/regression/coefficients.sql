-- The columns of the design matrix, numbered. A word that only one term has is left to that term's own effect, and a
-- level that every cell has to the intercept.
-- input design_entries: pooled/steps/regression/design_entries
with levels as (
    select
        fit_index, factor, level,
        count(*) as entry_count,
        min(term_id) != max(term_id) as is_shared,
        max(if(factor = 'intercept', count(*), 0)) over (partition by fit_index) as cell_count
    from inputs.design_entries
    group by fit_index, factor, level
)

select
    fit_index, factor, level,
    cast(row_number() over (order by fit_index, factor, level) as int) as coefficient_index
from levels
where case
    when factor in ('word', 'prefix') then is_shared
    else factor in ('intercept', 'covariate') or entry_count < cell_count
end
