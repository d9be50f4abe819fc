-- Each term's sums in each week, within the scope.
-- grain: week, term_id
-- kind: by week
-- schema: rollups
select
    week,
    term_id,
    cast(sum(impressions) as bigint) as impressions,
    cast(sum(clicks) as bigint) as clicks,
    sum(main_cost) as cost,
    sum(conversions) as conversions
from staging.rows_in_use
where in_scope and week is not null and (impressions > 0 or clicks > 0 or main_cost != 0 or conversions != 0)
group by week, term_id
