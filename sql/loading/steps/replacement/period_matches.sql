-- How each old period lies to the new load's periods of the same source. `overlap` is as in the step matched_slices, or
-- null if they share no day. $stated_start and $stated_end are the days that the new file claims to cover, or null.
-- grain: source_key, period_start, period_end
-- input old_slices: the step keyed_slices, for the earlier loads
-- input new_slices: the same, for the new load
with new_periods as (
    select distinct source_key, period_start, period_end, week is not null as has_week
    from inputs.new_slices
    where row_count > 0 or week is not null
),

spans as (
    select
        source_key,
        coalesce($stated_start, min(period_start)) as first_day,
        coalesce($stated_end, max(period_end)) as last_day
    from new_periods
    where has_week
    group by source_key
),

old_periods as (
    select distinct source_key, period_start, period_end, week is not null as has_week from inputs.old_slices
),

pairs as (
    select
        older.*,
        newer.source_key = older.source_key as is_same_source,
        newer.has_week as new_has_week,
        newer.period_start as new_start,
        newer.period_end as new_end
    from old_periods as older
    left join new_periods as newer
        on coalesce(older.period_start <= newer.period_end and older.period_end >= newer.period_start, true)
),

periods as (
    select
        source_key,
        period_start,
        period_end,
        has_week,
        bool_or(is_same_source) as meets,  -- False if it meets only another source's period.
        bool_or(is_same_source and new_has_week) as meets_week,
        bool_or(is_same_source and (new_start, new_end) is not distinct from (period_start, period_end)) as is_equal,
        bool_and(new_start >= period_start and new_end <= period_end)
        filter (where is_same_source and new_has_week) as contains_all,
        bool_and(new_start = period_start) filter (where is_same_source) as has_same_start
    from pairs
    group by all
)

select
    source_key,
    periods.period_start,
    periods.period_end,
    case
        when
            periods.has_week
            and spans.first_day is not null
            and (periods.meets_week or (periods.period_start <= $stated_end and periods.period_end >= $stated_start))
            then case
                when periods.period_start >= spans.first_day and periods.period_end <= spans.last_day then 'covered'
                when coalesce(periods.contains_all, true) then 'contains'
                else 'straddles'
            end
        when periods.is_equal then 'covered'
        when periods.meets then 'rolling'
        when not periods.meets then 'other'
    end as overlap,
    coalesce(periods.has_same_start, true) as is_aligned  -- Whether its rows can be paired with new ones by period.
from periods
left join spans using (source_key)
