-- Slices of stored rows that another load supersedes. Unloading either load removes the part.
-- kind: source
select
    cast(null as date) as week,
    cast(null as int) as load_id,  -- The load whose rows are superseded.
    cast(null as varchar) as source,
    cast(null as date) as period_start,
    cast(null as date) as period_end,
    cast(null as varchar) as advertiser,
    cast(null as varchar) as campaign,
    cast(null as varchar) as segment,
    cast(null as bigint) as row_count,
    cast(null as bigint) as impressions
