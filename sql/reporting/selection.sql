-- What the report's views cover: the last complete week against the week before, or all rows if no week is complete.
-- `ctrwh report` runs the models that read this one again, with `steps/requested_selection` in its place.
-- kind: table
-- schema: reporting
with latest as (
    select max(week) as week from reporting.week_dates
)

select
    latest.week,  -- Null unless the period is one week.
    this.period_start,  -- Null for all rows.
    this.period_end,
    earlier.week as previous_week,  -- The period to compare with. Its three columns are null if there is none.
    earlier.period_start as previous_start,
    earlier.period_end as previous_end,
    add_days(this.period_end, -27) as window_start,  -- Of the longer window that ends with the period.
    cast(null as varchar[]) as sources,  -- Those to read; null for all.
    true as includes_hidden  -- Whether totals include the traffic whose terms the platform withholds.
from latest
left join reporting.week_dates as this on latest.week = this.week
left join reporting.week_dates as earlier on add_days(latest.week, -7) = earlier.week
