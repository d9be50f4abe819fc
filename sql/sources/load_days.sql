-- The days that each performance file covers, whether or not they had traffic.
-- grain: load_id, source, covered_day
-- kind: source
select
    cast(null as int) as load_id,
    cast(null as varchar) as source,
    cast(null as date) as week,
    cast(null as date) as covered_day
