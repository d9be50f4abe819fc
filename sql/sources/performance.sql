-- Every row of every performance file that is not unloaded, superseded or not. A file has only the columns it needs.
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as varchar) as source,
    cast(null as date) as week,  -- Null where the row fits no one week.
    cast(null as date) as period_start,
    cast(null as date) as period_end,
    cast(null as bigint) as term_id,  -- Null in a row that is not a term's.
    cast(null as varchar) as term,
    cast(null as int) as position,
    cast(null as varchar) as match_type,
    cast(null as varchar) as advertiser,
    cast(null as varchar) as campaign,
    cast(null as varchar) as ad_group,
    cast(null as varchar) as ad,
    cast(null as varchar) as ad_text,
    cast(null as varchar) as keyword,
    cast(null as double) as bid,
    cast(null as double) as cost,
    cast(null as varchar) as currency,
    cast(null as double) as conversions,
    cast(null as double) as conversion_value,
    cast(null as varchar) as keyword_match_type,
    cast(null as varchar) as term_status,
    cast(null as varchar) as device,
    cast(null as varchar) as country,
    cast(null as varchar) as network,
    cast(null as varchar) as channel,  -- Null means default_channel(platform, source).
    cast(null as map (varchar, varchar)) as attributes,
    cast(null as int) as second_of_day,  -- Where the file has times or hours.
    cast(null as varchar) as segment,  -- NAME=VALUE of device, country, network, channel, hour and partition keys.
    cast(null as bigint) as impressions,
    cast(null as bigint) as clicks,
    cast(null as varchar) as aside  -- Null in a row of data, else `hidden`, `total LABEL` or `note TEXT`.
