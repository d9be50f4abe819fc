-- The accounts, campaigns and segments that each performance file covers.
-- grain: load_id, source, advertiser, campaign, segment
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as varchar) as source,
    cast(null as varchar) as advertiser,
    cast(null as varchar) as campaign,
    cast(null as varchar) as segment
