-- The traffic that each performance file reports without a term.
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as varchar) as source,
    -- rows: rows with no term. hidden_total: a total of withheld terms. remainder: the account's total less all else.
    cast(null as varchar) as origin,
    cast(null as boolean) as is_whole_file,  -- Whether it has the file's period, because it has no date of its own.
    cast(null as date) as week,
    cast(null as date) as period_start,
    cast(null as date) as period_end,
    cast(null as varchar) as advertiser,
    cast(null as varchar) as campaign,
    cast(null as varchar) as segment,
    cast(null as varchar) as channel,
    cast(null as varchar) as currency,
    cast(null as bigint) as impressions,
    cast(null as bigint) as clicks,
    cast(null as double) as cost,
    cast(null as double) as conversions,
    cast(null as double) as conversion_value
