-- A 32-bit index for each term. It follows the hash of the text, so it is arbitrary but deterministic.
-- input terms: the terms to cluster (term_id)
-- grain: term_id
select
    term_id,
    cast(row_number() over (partition by term_id % 64 order by term_id) * 64 + term_id % 64 as int) as term_index
from inputs.terms
