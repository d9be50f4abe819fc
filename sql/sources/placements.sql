-- The terms that were placed into clusters which already existed.
-- grain: term_id
-- kind: source
select
    cast(null as bigint) as term_id,
    cast(null as varchar) as term,
    cast(null as bigint) as cluster1,
    cast(null as bigint) as cluster2,
    cast(null as bigint) as cluster3,
    cast(null as bigint) as cluster4
