-- The known words that each word of an unknown term may stand for: those with the same singular, and for an unknown
-- word those a single edit away, found by symmetric deletion.
-- `is_safe` marks those to assume even if the result is no known term.
-- input words: pooled/steps/predict/unknown_words
with words as materialized (
    select distinct requested.word, vocabulary.word is null as is_unknown
    from inputs.words as requested
    left join pooled.vocabulary as vocabulary on requested.word = vocabulary.word
),

misspellings as materialized (
    select word from words
    where is_unknown and is_correctable(word)
),

requested_keys as (
    select word, unnest(deletions_of(word)) as deletion from misspellings
),

known_keys as (
    select word, term_count, unnest(deletions_of(word)) as deletion from pooled.vocabulary
    where is_correctable(word) and length(word) in (
        select unnest([length(misspellings.word) - 1, length(misspellings.word), length(misspellings.word) + 1])
        from misspellings
    )
)

select words.word, known.word as replacement, known.term_count, words.is_unknown, words.is_unknown as is_safe
from words
inner join pooled.vocabulary as known on word_level(words.word) = word_level(known.word) and words.word != known.word
union distinct
select
    requested.word, known.word as replacement, known.term_count, true as is_unknown,
    length(requested.word) >= 6 as is_safe
from requested_keys as requested
inner join known_keys as known on requested.deletion = known.deletion
where damerau_levenshtein(requested.word, known.word) = 1
