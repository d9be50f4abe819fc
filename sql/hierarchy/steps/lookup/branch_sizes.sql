-- The number of terms in each branch of the published tree: the frequency of the empty word, which every term has.
-- grain: branch
select branch, cast(sum(frequency) as bigint) as cluster_size from hierarchy.word_index
where feature = word_feature('')
group by branch
