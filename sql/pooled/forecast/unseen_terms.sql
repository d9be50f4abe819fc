-- The known terms that have had no impression in scope, with their clusters.
-- kind: inline
-- schema: pooled
select terms.term_id, terms.term, paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4
from terms
anti join pooled.term_estimates as estimates on terms.term_id = estimates.term_id
left join hierarchy.term_paths as paths on terms.term_id = paths.term_id
