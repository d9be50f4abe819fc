-- The terms that were clustered when the tree was last built.
-- grain: term_id
-- kind: source
select
    cast(null as bigint) as term_id,
    cast(null as varchar) as term,
    cast(null as bigint) as cluster1,
    cast(null as bigint) as cluster2,
    cast(null as bigint) as cluster3,
    cast(null as bigint) as cluster4,
    cast(null as bigint) as impressions  -- Until then. They choose the labels, and play no part in clustering.
