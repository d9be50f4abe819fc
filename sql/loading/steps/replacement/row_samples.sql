-- A small sample of each load's figures: in each period, one term for each of the 32 largest impression counts.
-- Comparing with samples spares a new file from reading every load of other traffic on its days.
-- input stored_rows: the rows of some loads
with term_totals as (
    select load_id, source, term_id, period_start, sum(impressions) as impressions, sum(clicks) as clicks
    from inputs.stored_rows
    where term_id is not null
    group by all
)

select
    load_id,
    source,
    period_start,
    impressions,
    min(term_id) as term_id,
    arg_min(clicks, term_id) as clicks
from term_totals
where impressions > 0
group by load_id, source, period_start, impressions
qualify row_number() over (partition by load_id, source, period_start order by impressions desc) <= 32
