-- The week to forecast: the one after the last complete week, or else the first to start after the last period.
-- It is null where no row has a date.
-- kind: table
-- schema: pooled
-- when: pooled_enabled
with ends as (
    select
        (select max(if(weeks.complete, weeks.week, null)) from weeks) as last_complete,
        (select max(weeks.week) from weeks) as last_week,
        (select max(periods.week) from pooled.periods as periods) as last_period,
        add_days(date '1900-01-01', instr('montuewedthufrisatsun', left(settings.load_week_start, 3)) // 3)
            as first_week  -- That day was a Monday, which is also what `auto` gives.
    from settings
),

last_days as (
    select
        coalesce(last_complete, greatest(last_week, last_period)) as last_day,
        coalesce(last_week, first_week) as any_week
    from ends
)

select cast(add_days(last_day, 7 - (days_between(any_week, last_day) % 7 + 7) % 7) as date) as week
from last_days
