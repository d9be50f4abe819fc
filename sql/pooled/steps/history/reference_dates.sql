-- Each reference date that has impressions, with its number of cells, and the share of its impressions in ad groups
-- that had none before. Undated rows have a null date. Naming `pooled.periods` makes a changed period invalidate the
-- weeks after it.
with contexts as (
    select
        *,
        reference_date = min(reference_date) over (partition by source, campaign, ad_group) as is_new
    from pooled.context_counts
)

select
    contexts.reference_date,
    count(contexts.week) > 0 as is_week,
    cast(sum(contexts.cell_count) as bigint) as cell_count,
    sum(if(contexts.is_new, contexts.impressions, 0)) / nullif(sum(contexts.impressions), 0) as new_share
from contexts
left join pooled.periods as periods on contexts.reference_date = periods.week  -- noqa: ST11
group by contexts.reference_date
having sum(contexts.impressions) > 0
