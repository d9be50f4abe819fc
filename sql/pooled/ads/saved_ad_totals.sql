-- A checkpoint of `pooled.ad_totals`, so that a new week need not read the old ones.
-- kind: output of pooled.ad_totals
-- schema: pooled
select
    cast(null as date) as as_of,
    cast(null as bigint) as term_id,
    cast(null as varchar) as advertiser,
    cast(null as varchar) as ad,
    cast(null as varchar) as match_type,
    cast(null as int) as position,
    cast(null as bigint) as impressions,
    cast(null as bigint) as clicks,
    cast(null as bigint) as first_clicks,
    cast(null as double) as first_click_impressions,
    cast(null as double) as cost,
    cast(null as bigint) as costed_clicks,
    cast(null as bigint) as dated_bid,
    cast(null as varchar) as fingerprint  -- Of the rows that it was computed from.
where false
