-- Terms that have a row in the report's period and none in the 25 weeks before it, by cost descending, with their
-- cluster and the CTR that was predicted for them. Empty if there is no previous period.
-- grain: term_id
-- kind: view
-- schema: reporting
with earlier_rows as (
    select p.term_id
    from performance as p
    inner join reporting.selection as s
        on p.period_end >= add_days(s.period_start, -175) and p.period_end < s.period_start
    where p.impressions > 0 and p.in_main_channel
),

first_seen as (
    select t.*
    from reporting.term_periods as t
    inner join reporting.selection as s on s.previous_start is not null
    anti join earlier_rows as e on t.term_id = e.term_id
    where t.term_id is not null and t.impressions > 0
),

predicted as (
    select
        e.term_id,
        rate(e.expected_clicks, e.impressions) as ctr
    from pooled.expected_clicks as e
    inner join reporting.selection as s on e.week = s.week
)

select
    n.term_id,
    n.term,
    coalesce(nullif(narrow.label, n.term), broad.label, narrow.label)
        as cluster,  -- The label of its narrowest cluster, or of the next where the term itself is that label.
    n.impressions,
    n.clicks,
    n.cost,  -- In the reporting currency.
    rate(n.clicks, n.impressions) as ctr,
    predicted.ctr as predicted_ctr,  -- For the same impressions, before any was seen.
    n.conversions,
    n.conversion_value,
    n.cpc,
    n.conversion_rate,
    n.cpa,
    n.roas,
    n.campaign  -- Null unless it was clicked in just one.
from first_seen as n
left join predicted on n.term_id = predicted.term_id
left join hierarchy.term_paths as p on n.term_id = p.term_id
left join clusters as narrow on p.cluster1 = narrow.cluster_id and narrow.level = 1
left join clusters as broad on p.cluster2 = broad.cluster_id and broad.level = 2
order by round(coalesce(n.cost, 0), 6) desc, n.impressions desc, n.term asc
