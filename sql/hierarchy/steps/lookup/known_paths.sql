-- The paths of the queried terms that are in the published tree.
-- input terms: the queried terms (term_id, term)
-- grain: term_id
select paths.term_id, paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4, paths.origin
from hierarchy.term_paths as paths
semi join inputs.terms as terms on paths.term_id = terms.term_id
