-- The terms to estimate, with the clusters that were found for the unknown ones.
-- input terms: pooled/steps/predict/read_terms
-- input paths: the hierarchy's look-up of the unknown terms
select * from inputs.terms  -- noqa: AM04
where is_known
union all
select terms.term_id, terms.term, paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4, terms.is_known
from inputs.terms as terms
inner join inputs.paths as paths on terms.term_id = paths.term_id
