-- The labels of up to three of each level-4 cluster's largest children.
-- input level3_labels: from labels/level3_labels
-- grain: cluster_id
with children as (
    select
        *,
        max(cluster_size) over (partition by parent_id) as largest_size,
        first_value(label) over (partition by parent_id order by cluster_size desc, label asc) as first_label,
        row_number() over (partition by parent_id order by cluster_size desc, label asc) as ordinal
    from inputs.level3_labels
)

-- After the first, a child is omitted if it is small, is product ids, or only narrows the first.
select parent_id as cluster_id, join_first_three(', ', label, ordinal) as label from children
where ordinal = 1 or (cluster_size * 4 >= largest_size and not is_mostly_products and instr(label, first_label) = 0)
group by parent_id
