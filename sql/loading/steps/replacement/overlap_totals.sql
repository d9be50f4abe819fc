-- The totals of the matched slices, by load and overlap. Other traffic is one row, named for its latest load.
-- input matched_slices: the step matched_slices
select
    max(load_id) as load_id,
    overlap,
    count(distinct load_id) as load_count,
    cast(sum(row_count) as bigint) as row_count,
    cast(sum(impressions) as bigint) as impressions,
    min(period_start) as first_day,
    max(period_end) as last_day,
    bool_and(is_aligned) as is_aligned
from inputs.matched_slices
group by overlap, case when overlap <> 'other' then load_id end
order by max(load_id), overlap
