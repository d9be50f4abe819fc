-- The periods in which every row has an identical copy, as when one download is appended to another. Segments that the
-- file does not show can repeat a row by chance, so the repeated figures must be varied and not all small.
-- Only the periods that start on one of $period_starts are read, with 0001-01-01 for an undated one.
-- input stored_rows: the rows of one file
with distinct_rows as (
    select
        * exclude (attributes),
        cast(attributes as varchar) as attribute_text,
        count(*) as copy_count
    from inputs.stored_rows
    where aside is null and list_contains($period_starts, coalesce(period_start, date '0001-01-01'))
    group by all
),

repeated_rows as (
    select *
    from distinct_rows
    qualify min(copy_count) over (partition by source, period_start) > 1
)

select
    cast(sum(copy_count - 1) as bigint) as copy_count,
    min(period_start) as first_day,
    max(period_end) as last_day
from repeated_rows
having count(distinct impressions) filter (where impressions > 10) >= 3
