-- The periods that the user asked for, in the columns of `reporting.selection`.
select
    cast($week as date) as week,
    cast($period_start as date) as period_start,
    cast($period_end as date) as period_end,
    cast($previous_week as date) as previous_week,
    cast($previous_start as date) as previous_start,
    cast($previous_end as date) as previous_end,
    cast($window_start as date) as window_start,
    cast($sources as varchar[]) as sources,
    cast($includes_hidden as boolean) as includes_hidden
