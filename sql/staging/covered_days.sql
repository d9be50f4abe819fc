-- The days that each load in use covers, whether or not they had traffic.
-- kind: table
-- schema: staging
with active as (
    select load_id, source, bool_or(in_main_channel) as in_main_channel from staging.week_totals
    group by load_id, source
),

weekless_periods as (
    select distinct load_id, source, period_start, period_end from staging.period_totals
    where week is null and period_start is not null and status = 'main'
),

weekless_days as (
    select
        load_id, source, period_start, unnest(generate_series(0, days_between(period_start, period_end))) as day_offset
    from weekless_periods
),

all_days as (
    select load_id, source, week, covered_day from stored.load_days
    union all
    select load_id, source, cast(null as date) as week, add_days(period_start, day_offset) as covered_day
    from weekless_days
)

select
    all_days.load_id,
    all_days.source,
    all_days.week,  -- Null for a day of a period that fits no one week.
    all_days.covered_day,
    active.in_main_channel
from all_days
inner join active on all_days.load_id = active.load_id and all_days.source = active.source
