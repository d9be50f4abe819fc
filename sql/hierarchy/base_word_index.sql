-- The word index of the supplied and clustered terms. It is sorted, so that a lookup reads few row groups.
-- kind: table
-- schema: hierarchy
with texts as (
    select paths.term, branch_of(ids.cluster1, ids.cluster2, ids.cluster3, ids.cluster4) as branch
    from staging.supplied_paths as paths
    inner join hierarchy.supplied_ids as ids on paths.term_id = ids.term_id
    union all
    select term, branch_of(cluster1, cluster2, cluster3, cluster4) as branch from hierarchy.clustered_terms
),

words as (
    select branch, unnest(indexed_words(term)) as word from texts
)

select word_feature(word) as feature, branch, cast(count(*) as int) as frequency from words
group by word, branch
order by feature
