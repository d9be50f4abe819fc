-- The sums of a list of terms that a sentence quotes.
-- input terms: A model with a row for each term.
select
    count(*) as terms,
    sum(clicks) as clicks,
    sum(cost) as cost
from inputs.terms
