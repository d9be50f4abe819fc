-- The labels of the clusters that have generated names, as chosen when the tree was last built.
-- grain: cluster_id
-- kind: source
select
    cast(null as int) as level,
    cast(null as bigint) as cluster_id,
    cast(null as varchar) as label,
    cast(null as bigint) as head_term_id  -- The cluster's most shown readable term.
