-- The periods of the sources that have rows with no week, in order of precedence: those with a week, then the latest
-- end, then the longest. Loads after $last_load_id are ignored.
-- grain: load_id, source, period_start, period_end
with periods as (
    select
        *,
        max(case when week is null then 1 else 0 end) over (partition by source, report_kind) as has_weekless_rows
    from staging.loaded_periods
    where load_id <= $last_load_id
),

ranked as (
    select distinct
        load_id,
        source,
        report_kind,
        file_channel,
        platform,
        segment_names,
        is_added,
        period_start,
        period_end,
        case
            when week is not null then 0
            else dense_rank() over (partition by source order by period_end desc nulls last, period_start asc)
        end as precedence
    from periods
    where has_weekless_rows = 1
)

select
    *,
    dense_rank() over (order by source, precedence, load_id) as period_id  -- A load's periods with a week share one.
from ranked
