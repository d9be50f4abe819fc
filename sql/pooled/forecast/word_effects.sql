-- The effect on the log CTR of each fitted word of the unseen terms: that of its singular plus that of its prefix.
-- kind: inline
-- schema: pooled
with words as (
    select term_id, unnest(words) as word, array_length(words) as word_count
    from (select term_id, words_of(term) as words from pooled.unseen_terms) as split
)

select
    words.term_id,
    words.word,
    (coalesce(whole.effect, 0) + coalesce(prefix.effect, 0)) / sqrt(words.word_count) as effect,
    (coalesce(whole.variance, 0) + coalesce(prefix.variance, 0)) / words.word_count as variance
from words
left join pooled.forecast_effects as whole on word_level(words.word) = whole.level and whole.factor = 'word'
left join pooled.forecast_effects as prefix on prefix_level(words.word) = prefix.level and prefix.factor = 'prefix'
where coalesce(whole.effect, prefix.effect) is not null
