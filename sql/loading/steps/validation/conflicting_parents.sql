-- The first cluster with more than one parent, and two of those parents.
-- input paths: each term with its level1 to level4
with branches as materialized (
    select distinct level1, level2, level3, level4 from inputs.paths
),

upper_branches as materialized (
    select distinct level2, level3, level4 from branches
),

links as (
    select 'level1' as level, level1 as cluster, level2 as parent
    from branches
    where
        level1 in (
            select siblings.level1 from branches as siblings
            group by siblings.level1
            having count(*) > 1
        )
    union all
    select 'level2' as level, level2 as cluster, level3 as parent from upper_branches
    union all
    select 'level3' as level, level3 as cluster, level4 as parent from upper_branches
)

select level, cluster, min(coalesce(parent, '')) as first_parent, max(coalesce(parent, '')) as last_parent
from links
where cluster is not null
group by level, cluster
having first_parent <> last_parent
order by level, cluster
limit 1
