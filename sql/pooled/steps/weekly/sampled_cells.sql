-- At most about $size cells of each week, drawn in proportion to their exposure up to 100, or all if they are fewer.
-- input cells: pooled/steps/weekly/current_cells
with totals as (
    select as_of, count(*) as cell_count, sum(least(current_exposure, 100)) as weight from inputs.cells
    group by as_of
)

select cells.*  -- noqa: AM04
from inputs.cells as cells
inner join totals on cells.as_of = totals.as_of
where cells.current_exposure > 0 and (
    totals.cell_count <= $size
    or uniform_draw(cells.term_id, cells.as_of) * totals.weight <= $size * least(cells.current_exposure, 100)
)
