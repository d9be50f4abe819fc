-- The days that the logs cover, and their cost. The days are null if a row has no date: its traffic has no known rate.
with periods as (
    select
        period_start,
        period_end,
        sum(main_cost) as cost
    from performance
    where in_main_channel
    group by period_start, period_end
),

days as (
    select unnest(generate_series(period_start, period_end, interval 1 day)) as covered_day
    from periods
)

select
    if(count(period_start) = count(*), (select count(distinct days.covered_day) from days), null) as day_count,
    sum(cost) as cost
from periods
