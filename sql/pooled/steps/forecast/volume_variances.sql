-- The relative variance of each term's weekly impressions in scope, beyond Poisson noise, over the four weeks before
-- each date: the mean of its own and that of a typical busy term. A null `term_id` has the typical one.
-- input dates: as_of; from $since to $until
with recent_weeks as (
    select
        dates.as_of,
        weeks.week,
        7e0 / weeks.days_covered as full_week_scale,
        count(*) over (partition by dates.as_of) as week_count
    from weeks
    inner join inputs.dates as dates on weeks.week < dates.as_of and weeks.week >= add_days(dates.as_of, -28)
),

moments as (
    select
        recent_weeks.as_of,
        totals.term_id,
        max(recent_weeks.week_count) as week_count,
        sum(recent_weeks.full_week_scale * totals.impressions / recent_weeks.week_count) as mean,
        sum(power(recent_weeks.full_week_scale * totals.impressions, 2) / recent_weeks.week_count) as mean_square
    from rollups.term_totals as totals
    inner join recent_weeks on totals.week = recent_weeks.week
    where totals.week < $until and totals.week >= add_days($since, -28)
    group by recent_weeks.as_of, totals.term_id
),

own as materialized (
    select
        as_of,
        term_id,
        mean,
        ((mean_square - mean * mean) * week_count / (week_count - 1) - mean) / (mean * mean) as variance
    from moments
    where week_count > 1 and mean >= 5
),

typical as materialized (
    select as_of, greatest(avg(least(variance, 1)), 0) as variance from own
    where mean >= 20
    group by as_of
)

select own.as_of, own.term_id, (greatest(own.variance, 0) + coalesce(typical.variance, 0.25)) / 2 as variance
from own
left join typical on own.as_of = typical.as_of
union all
select as_of, cast(null as bigint) as term_id, variance from typical
