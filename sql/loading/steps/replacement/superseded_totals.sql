-- The totals of slices that go out of use, by load and currency, and the weeks that they are in.
-- input slices: rows of the step active_slices
select
    load_id,
    coalesce(currency, '') as currency,
    cast(sum(row_count) as bigint) as row_count,
    cast(sum(impressions) as bigint) as impressions,
    sum(cost) as cost,
    list(week) as weeks
from inputs.slices
group by all
order by load_id, currency
