-- The words of each term. Each of its k words has the value 1 / sqrt(k), so that their effects' total variance is the
-- same in long and short terms.
-- input terms: pooled/steps/regression/term_attributes
select term_id, unnest(words) as word, 1 / sqrt(greatest(array_length(words), 1)) as value
from (select term_id, words_of(term) as words from inputs.terms) as split
