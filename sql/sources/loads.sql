-- One record for each file ever loaded.
-- grain: load_id
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as varchar) as file,
    cast(null as timestamp) as loaded_at,
    cast(null as varchar) as kind,
    cast(null as varchar) as platform,
    cast(null as varchar) as report_kind,
    cast(null as varchar) as source,  -- Several are joined by commas.
    cast(null as date) as period_start,
    cast(null as date) as period_end,
    cast(null as bigint) as row_count,
    cast(null as bigint) as impressions,
    cast(null as bigint) as clicks,
    cast(null as bigint) as hidden_impressions,
    cast(null as bigint) as hidden_clicks,
    cast(null as boolean) as clicked_only,
    cast(null as varchar) as agreement,
    cast(null as varchar) as notices,
    cast(null as boolean) as replaces_all,
    cast(null as boolean) as is_added,  -- Whether the file was loaded with --add.
    cast(null as varchar) as segment_names,  -- The names in its rows' `segment`, joined by commas.
    cast(null as boolean) as unloaded
