-- The word index of the placed terms. It is separate so that a new week does not rebuild hierarchy.base_word_index.
-- kind: table
-- schema: hierarchy
with words as (
    select branch_of(cluster1, cluster2, cluster3, cluster4) as branch, unnest(indexed_words(term)) as word
    from stored.placements
)

select word_feature(word) as feature, branch, cast(count(*) as int) as frequency from words
group by word, branch
order by feature
