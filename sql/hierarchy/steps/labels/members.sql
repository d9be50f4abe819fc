-- The terms of the clusters to label. `head_rank` orders them by how well each represents a cluster: those with a
-- content word first, then the most shown, then the shortest.
-- input exported_terms: from labels/exported_terms
-- input exported_texts: their impressions, from features/term_texts
-- grain: term_id
with members as (
    select term_id, term, cluster1, cluster2, cluster3, cluster4, impressions, cast(null as varchar) as level3_name
    from stored.tree
    union all
    select
        exported.term_id, exported.term, exported.cluster1, exported.cluster2, exported.cluster3, exported.cluster4,
        coalesce(texts.impressions, 0) as impressions, exported.level3_name
    from inputs.exported_terms as exported
    left join inputs.exported_texts as texts on exported.term_id = texts.term_id
),

words as (
    select term_id, unnest(words_of(term)) as word from members
    where not is_product_id(term)
),

fillers as (
    select unnest(list_distinct(filler_words())) as word
),

word_counts as (
    select
        words.term_id,
        count(fillers.word) as filler_count,
        count(*) filter (where fillers.word is null and regexp_matches(words.word, '\p{L}')) as content_count
    from words
    left join fillers on words.word = fillers.word
    group by words.term_id
)

select
    members.*,
    is_product_id(members.term) as is_product,
    counts.filler_count = 0 and counts.content_count > 0 as has_only_content,
    row_number() over (
        order by
            if(counts.content_count > 0, 0, 1) asc, members.impressions desc, length(members.term) asc, members.term asc
    ) as head_rank
from members
left join word_counts as counts on members.term_id = counts.term_id
