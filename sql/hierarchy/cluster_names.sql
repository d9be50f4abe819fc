-- Every cluster that a term can be in, with its size before any term was placed into it.
-- grain: cluster_id
-- kind: table
-- schema: hierarchy
with supplied_leaves as (
    select level1, level2, level3, level4, count(*) as terms from staging.supplied_paths
    group by all
),

supplied as (
    select 1 as level, level1 as cluster, level2 as parent, terms from supplied_leaves
    union all
    select 2 as level, level2 as cluster, max(level3) as parent, sum(terms) as terms from supplied_leaves
    group by level2
    union all
    select 3 as level, level3 as cluster, max(level4) as parent, sum(terms) as terms from supplied_leaves
    group by level3
    union all
    select 4 as level, level4 as cluster, cast(null as varchar) as parent, sum(terms) as terms from supplied_leaves
    group by level4
),

built_leaves as (
    select cluster1, cluster2, cluster3, cluster4, count(*) as terms from stored.tree
    group by all
    union all  -- The catch-alls always exist.
    select built_id(1, 0), built_id(2, 0), built_id(3, 0), built_id(4, 0), 0  -- noqa: AL03
),

built as (
    select
        levels.level,
        list_value(leaves.cluster1, leaves.cluster2, leaves.cluster3, leaves.cluster4)[levels.level] as cluster_id,
        list_value(leaves.cluster2, leaves.cluster3, leaves.cluster4, null)[levels.level] as parent_id,
        sum(leaves.terms) as terms
    from built_leaves as leaves
    cross join (values (1), (2), (3), (4)) as levels (level)
    group by all
),

named as (
    select supplied_id(level, cluster) as cluster_id, level, cluster, parent, terms from supplied
    where cluster is not null
    union all
    select
        built.cluster_id,
        built.level,
        built_name(basis.prefix, built.cluster_id) as cluster,
        built_name(basis.prefix, built.parent_id) as parent,
        built.terms
    from built
    cross join stored.tree_basis as basis
)

select
    named.cluster_id,
    named.level,
    named.cluster,
    named.parent,
    case
        when not is_built_name(named.cluster) then named.cluster
        when named.cluster like '%-other' then '(other terms)'
        else labels.label
    end as label,
    cast(named.terms as bigint) as terms
from named
left join stored.cluster_labels as labels on named.cluster_id = labels.cluster_id
