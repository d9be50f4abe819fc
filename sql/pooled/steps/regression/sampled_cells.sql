-- The cells on which the regression is fitted, for each fit: at most $size, by priority sampling on exposure.
-- The draw reads no event, so the fit needs no correction for it.
-- input cells: as_of, term_id, context_id, exposure, events, covariate
-- input fits: as_of, fit_index
with cells as (
    select fits.fit_index, cells.as_of, cells.term_id, cells.context_id, cells.exposure, cells.events, cells.covariate
    from inputs.cells as cells
    inner join inputs.fits as fits on cells.as_of = fits.as_of
    where cells.exposure > 1e-6
),

totals as (
    select fit_index, count(*) as cell_count, sum(least(exposure, 100)) as weight from cells
    group by fit_index
),

sampled as (
    select
        cells.*,
        row_number() over (
            partition by cells.fit_index
            order by uniform_draw(cells.term_id, cells.as_of) / cells.exposure, cells.term_id, cells.context_id
        ) as priority_rank
    from cells
    inner join totals on cells.fit_index = totals.fit_index
    -- A first, looser draw keeps the sort small.
    where
        totals.cell_count <= 3 * $size
        or uniform_draw(cells.term_id, cells.as_of) * totals.weight <= 3 * $size * cells.exposure
)

select
    fit_index, term_id, context_id, exposure, events, covariate,
    cast((fit_index - 1) * $size + priority_rank as int) as cell_index,
    1 - 2 * ((term_id // 1024 % 1009 + context_id % 1009 * (term_id % 1009)) % 1009 % 2) as noise,  -- A random sign.
    (sum(events) over fit + 0.5) / (sum(exposure) over fit + 10) as overall_rate,
    avg(covariate) over fit as mean_covariate
from sampled
where priority_rank <= $size
window fit as (partition by fit_index)
