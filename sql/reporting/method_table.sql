-- The methods' errors over all scored weeks, side by side, with how each did in the report's week.
-- grain: method
-- kind: view
-- schema: reporting
with overall as (
    select
        method,
        max(mean_error) filter (where bucket = 'all') as mean_error,
        max(mean_error) filter (where bucket = 'B1') as error_b1,
        max(mean_error) filter (where bucket = 'B2') as error_b2,
        max(mean_error) filter (where bucket = 'B3') as error_b3,
        max(mean_error) filter (where bucket = 'novel') as error_novel,
        max(deviance) filter (where bucket = 'all') as deviance,
        max(calibration) filter (where bucket = 'all') as calibration,
        max(coverage) filter (where bucket = 'all') as coverage
    from method_ranking
    group by method
),

latest as (
    select
        e.method,
        e.deviance,
        e.predicted_clicks,
        e.clicks
    from weekly_errors as e
    inner join reporting.selection as s on e.week = s.week
    where e.bucket = 'all'
)

select
    o.method,
    m.name,
    o.mean_error,
    o.error_b1,  -- The paper's error by bucket: see `method_errors`.
    o.error_b2,
    o.error_b3,
    o.error_novel,
    o.deviance,
    o.calibration,
    o.coverage,  -- Below 1, it was scored on other rows than the rest, and is not comparable.
    l.deviance as week_deviance,  -- In the report's week alone, as are the next two.
    l.predicted_clicks as week_predicted_clicks,
    l.clicks as week_clicks
from overall as o
inner join methods as m on o.method = m.method
left join latest as l on o.method = l.method
order by o.method
