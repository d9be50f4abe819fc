-- Each level-3 cluster's distinctive words or, where it has none or another cluster has the same, its most shown term
-- with no filler word.
-- input heads: from labels/heads
-- input distinctive_words: from labels/distinctive_words
-- grain: cluster_id
select
    heads.cluster_id,
    heads.cluster4 as parent_id,
    heads.cluster_size,
    heads.is_mostly_products,
    case
        when heads.level3_name is not null then heads.level3_name
        when heads.is_mostly_products then concat_ws(' / ', 'product targets', heads.content_term)
        when count(distinctive.words) over (partition by distinctive.words) = 1 then distinctive.words
        else coalesce(heads.content_term, distinctive.words, heads.head_term)
    end as label
from inputs.heads as heads
left join inputs.distinctive_words as distinctive on heads.cluster_id = distinctive.cluster_id
where heads.level = 3
