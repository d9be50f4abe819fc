-- The words, as written, of the requested terms that the warehouse has never seen.
-- input requests: pooled/steps/predict/requests
with unknown_terms as (
    select distinct requests.term_id, requests.term from inputs.requests as requests
    anti join terms on requests.term_id = terms.term_id
)

select term_id, unnest(string_split(term, ' ')) as word, generate_subscripts(string_split(term, ' '), 1) as word_index
from unknown_terms
