-- The reading of each requested term: the term to estimate in its place. A known term is itself. An unknown one is a
-- close variant if correcting its words, and then reordering them or replacing one, gives a term with history.
-- Otherwise it is read with the safe corrections.
-- input requests: pooled/steps/predict/requests
-- input words: pooled/steps/predict/unknown_words
-- input replacements: pooled/steps/predict/replacements
with corrections as (
    select
        word,
        first(replacement order by term_count desc, replacement asc) as likeliest,
        first(replacement order by term_count desc, replacement asc) filter (where is_safe) as safe
    from inputs.replacements
    where is_unknown
    group by word
),

corrected as materialized (
    select
        words.term_id,
        list(coalesce(corrections.likeliest, words.word) order by words.word_index) as words,
        string_agg(coalesce(corrections.safe, words.word), ' ' order by words.word_index) as safe_reading
    from inputs.words as words
    left join corrections on words.word = corrections.word
    group by words.term_id
),

-- The known terms that pass a cheap test for being a reordering.
reorderings as (
    select term_id, term, list_sort(string_split(term, ' ')) as words from terms
    where
        length(term) in (select length(array_to_string(corrected.words, ' ')) from corrected)
        and split_part(term, ' ', 1) in (select unnest(corrected.words) from corrected)
),

candidates as (
    select term_id, array_to_string(words, ' ') as reading, 1e18 as priority from corrected
    union all
    select corrected.term_id, reorderings.term as reading, 0 as priority
    from corrected
    inner join reorderings on list_sort(corrected.words) = reorderings.words
    union all
    select
        corrected.term_id,
        array_to_string(
            list_concat(
                corrected.words[:words.word_index - 1], [replacements.replacement],
                corrected.words[words.word_index + 1:]
            ), ' '
        ) as reading,
        replacements.term_count as priority
    from corrected
    inner join inputs.words as words on corrected.term_id = words.term_id
    inner join inputs.replacements as replacements on words.word = replacements.word
),

variants as (
    select
        candidates.term_id,
        first(candidates.reading order by candidates.priority desc, candidates.reading asc) as reading
    from candidates
    semi join pooled.term_estimates as estimates on stable_hash(candidates.reading) = estimates.term_id
    group by candidates.term_id
),

readings as (
    select
        requested.term_id,
        coalesce(variants.reading, corrected.safe_reading, requested.term) as reading,
        corrected.term_id is null as is_known,
        variants.term_id is not null as is_variant
    from (select distinct term_id, term from inputs.requests) as requested
    left join corrected on requested.term_id = corrected.term_id
    left join variants on requested.term_id = variants.term_id
)

select *, if(is_known, term_id, stable_hash(reading)) as reading_id from readings
