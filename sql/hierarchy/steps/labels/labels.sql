-- The rows of stored.cluster_labels. Levels 1 and 2 take their head term. A cluster of an exported tree keeps its
-- previous label for as long as it contains its previous head term. A number makes each level's labels unique.
-- input members: from labels/members
-- input heads: from labels/heads
-- input level3_labels: from labels/level3_labels
-- input level4_labels: from labels/level4_labels
-- input previous_labels: from labels/previous_labels
-- grain: cluster_id
with retained as (
    select previous.cluster_id, previous.label, previous.head_term_id
    from inputs.previous_labels as previous
    inner join inputs.members as members on previous.head_term_id = members.term_id
    where list_contains([members.cluster1, members.cluster2, members.cluster3, members.cluster4], previous.cluster_id)
),

candidates as (
    select
        heads.level,
        heads.cluster_id,
        heads.cluster_size,
        retained.label is null as is_new,
        coalesce(retained.head_term_id, heads.head_term_id) as head_term_id,
        coalesce(
            retained.label,
            level3.label,
            level4.label,
            case
                when heads.head_is_product and heads.cluster_size = 1 then 'product ' || heads.head_term
                when heads.head_is_product then 'products like ' || heads.head_term
                when heads.is_mostly_products then 'product targets / ' || heads.head_term
                else heads.head_term
            end
        ) as label
    from inputs.heads as heads
    left join retained on heads.cluster_id = retained.cluster_id
    left join inputs.level3_labels as level3 on heads.cluster_id = level3.cluster_id
    left join inputs.level4_labels as level4 on heads.cluster_id = level4.cluster_id
    where heads.cluster_id != built_id(heads.level, 0)
),

numbered as (
    select
        *,
        row_number() over (partition by level, label order by is_new asc, cluster_size desc, cluster_id asc) as ordinal
    from candidates
)

select
    level,
    cluster_id,
    if(ordinal = 1, label, label || ' (' || cast(ordinal as varchar) || ')') as label,
    head_term_id
from numbered
