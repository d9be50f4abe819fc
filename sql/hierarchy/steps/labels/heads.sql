-- Each cluster's size, its head term (the member of lowest `head_rank`), and the same among terms with no filler word.
-- input members: from labels/members
-- grain: cluster_id
with memberships as (
    select
        members.head_rank,
        members.is_product,
        members.has_only_content,
        levels.level,
        list_value(members.cluster1, members.cluster2, members.cluster3, members.cluster4)[levels.level] as cluster_id
    from inputs.members as members
    cross join (values (1), (2), (3), (4)) as levels (level)
),

cluster_totals as (
    select
        level,
        cluster_id,
        count(*) as cluster_size,
        count(*) filter (where is_product) as product_count,
        min(head_rank) as head_rank,
        min(head_rank) filter (where has_only_content and level = 3) as content_rank
    from memberships
    where cluster_id is not null
    group by level, cluster_id
)

select
    totals.level,
    totals.cluster_id,
    totals.cluster_size,
    totals.product_count * 2 > totals.cluster_size as is_mostly_products,
    heads.term_id as head_term_id,
    heads.term as head_term,
    heads.is_product as head_is_product,
    content_heads.term as content_term,
    heads.cluster4,
    heads.level3_name
from cluster_totals as totals
inner join inputs.members as heads on totals.head_rank = heads.head_rank
left join inputs.members as content_heads on totals.content_rank = content_heads.head_rank
