-- What each performance file omits, for each of its sources.
-- grain: load_id, source
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as varchar) as source,
    cast(null as bigint) as impressions,
    cast(null as bigint) as hidden_clicks,
    cast(null as boolean) as clicked_only
