-- A slice's `weeks`.
-- input rows: The slice's rows of `performance`.
-- input days: The slice's covered days.
with source_weeks as (
    select week, count(distinct covered_day) as days_covered from inputs.days
    where week is not null
    group by week, source
),

coverage as (
    select week, max(days_covered) as days_covered, min(days_covered) >= 7 as complete, count(*) as sources
    from source_weeks
    group by week
)

select
    c.week, cast(c.days_covered as int) as days_covered, c.complete, cast(c.sources as int) as sources,
    cast(coalesce(sum(r.impressions), 0) as bigint) as impressions,
    cast(coalesce(sum(r.clicks), 0) as bigint) as clicks,
    sum(r.main_cost) as cost,
    sum(r.conversions) as conversions
from coverage as c
left join inputs.rows as r on c.week = r.week and r.in_main_channel
group by c.week, c.days_covered, c.complete, c.sources
