-- A checkpoint of each cell's decayed sums, so that a new week need not read the old ones.
-- kind: output of pooled.scores
-- schema: pooled
select
    cast(null as date) as as_of,
    cast(null as bigint) as term_id,
    cast(null as bigint) as context_id,
    cast(null as double) as exposure,
    cast(null as double) as events,
    cast(null as double) as impressions,
    cast(null as double) as log_volume_sum,
    cast(null as double) as medium_exposure,
    cast(null as double) as medium_events,
    cast(null as double) as medium_impressions,
    cast(null as double) as medium_first_clicks,
    cast(null as double) as short_exposure,
    cast(null as double) as short_events,
    cast(null as double) as short_impressions,
    cast(null as double) as short_first_clicks,
    cast(null as varchar) as fingerprint  -- Of the rows that it was computed from.
where false
