-- The initial clusters of level 1: one for each term.
-- input terms: the terms that have an edge (term_index)
-- grain: term_index
select term_index, term_index as cluster from inputs.terms
