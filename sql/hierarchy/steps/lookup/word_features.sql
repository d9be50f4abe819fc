-- The word features of the queried terms that are not in the published tree.
-- input terms: the queried terms (term_id, term)
-- input known_paths: from lookup/known_paths
-- grain: term_id, feature
with words as (
    select terms.term_id, unnest(words_of(terms.term)) as word
    from inputs.terms as terms
    anti join inputs.known_paths as paths on terms.term_id = paths.term_id
)

select distinct term_id, word_feature(word) as feature from words
