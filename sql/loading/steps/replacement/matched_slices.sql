-- The old slices that share days with the new load, each with its `overlap`:
--   other      The new load has no slice with its key, so it is other traffic, unless it was renamed.
--   covered    The new load covers its whole period.
--   contains   The new load has only some of its days, as a download has of the week in which it starts.
--   straddles  It shares only some days with a new period, and both have a week.
--   rolling    It shares days with a different period, and one of the two has no week. The build resolves these.
-- grain: slice_id
-- input old_slices: the step keyed_slices, for the earlier loads
-- input new_slices: the same, for the new load
-- input period_matches: the step period_matches
with matched as (
    select
        older.*,
        case
            when older.match_key in (select keyed.match_key from inputs.new_slices as keyed) then periods.overlap
            else 'other'
        end as slice_overlap,
        periods.is_aligned
    from inputs.old_slices as older
    inner join inputs.period_matches as periods
        on
            older.source_key = periods.source_key
            and older.period_start is not distinct from periods.period_start
            and older.period_end is not distinct from periods.period_end
    semi join inputs.new_slices as newer on older.report_kind = newer.report_kind and older.channel = newer.channel
    where periods.overlap is not null
),

-- A file by week or by month labels its first period as whole, even if the download starts within it.
first_period as (
    select period_start, period_end, sum(impressions) as impressions
    from inputs.new_slices
    group by period_start, period_end
    qualify row_number() over (order by period_start) = 1 and count(*) over () > 1 and period_end > period_start
)

select
    matched.* exclude (slice_overlap),  -- noqa: AM04, RF02
    case
        when
            matched.slice_overlap = 'covered'
            and first_period.impressions < 0.95 * sum(matched.impressions)
                over (partition by matched.period_start, matched.period_end, matched.slice_overlap)
            then 'contains'
        else matched.slice_overlap
    end as overlap
from matched
left join first_period using (period_start, period_end)
