-- The levels of each distinct word: that of the factor `word`, and that of the factor `prefix`.
-- input term_words: pooled/steps/regression/term_words
with levels as (
    select word, unnest(['word', 'prefix']) as factor, unnest([word_level(word), prefix_level(word)]) as level
    from (select distinct word from inputs.term_words) as words
)

select word, factor, level from levels
where level is not null
