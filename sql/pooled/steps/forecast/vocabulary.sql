-- How many terms have each word, as it is written.
-- input terms: pooled/steps/regression/term_attributes
with words as (
    select unnest(string_split(term, ' ')) as word from inputs.terms
)

select word, count(*) as term_count from words
group by word
