-- For each date and source, the decayed number of earlier weeks that its files cover. A decayed sum over this is a
-- weekly mean. A source that covers none of the last four weeks has no row.
-- input dates: as_of
with periods as (
    select distinct source, week as reference_date, covered_day as last_day, 1 as day_count from staging.covered_days
    union all
    select source, reference_date, reference_date as last_day, max(day_count) as day_count
    from pooled.context_counts
    where week is null and reference_date is not null
    group by source, reference_date
),

aged as (
    select
        dates.as_of,
        periods.source,
        periods.day_count,
        days_between(periods.last_day, dates.as_of) - 1 as age
    from periods
    inner join inputs.dates as dates on periods.reference_date < dates.as_of
)

select
    as_of,
    source,
    sum(mean_decay(age, day_count, medium_half_life()) * day_count) / 7 as medium_weeks,
    sum(mean_decay(age, day_count, short_half_life()) * day_count) / 7 as short_weeks
from aged
group by as_of, source
having min(age) < 28
