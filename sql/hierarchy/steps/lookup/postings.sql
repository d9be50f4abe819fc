-- An inverted index of the terms in the chosen branches, for the queried words.
-- input features: from lookup/word_features
-- input branch_terms: from lookup/branch_terms
-- grain: feature, term_id
with words as (
    select term_id, unnest(words_of(term)) as word from inputs.branch_terms
)

select distinct word_feature(words.word) as feature, words.term_id
from words
semi join inputs.features as features on word_feature(words.word) = features.feature
