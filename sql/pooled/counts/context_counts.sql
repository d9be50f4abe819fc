-- The contexts in which ads were served, on each reference date of `pooled.cell_counts`.
-- kind: by week
-- schema: pooled
-- when: pooled_enabled
select
    cast(week as date) as week,
    cast(reference_date as date) as reference_date,
    cast(context_id as bigint) as context_id,
    cast(source as varchar) as source,
    cast(advertiser as varchar) as advertiser,
    cast(campaign as varchar) as campaign,
    cast(ad_group as varchar) as ad_group,
    cast(match_type as varchar) as match_type,
    cast(device as varchar) as device,
    cast(position as int) as position,
    cast(in_scope as boolean) as in_scope,
    cast(max(day_count) as int) as day_count,
    cast(count(*) as bigint) as cell_count,
    cast(sum(impressions) as bigint) as impressions
from pooled.cell_counts
group by all
