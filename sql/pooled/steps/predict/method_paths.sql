-- Stands for `hierarchy.term_paths`, with the requested terms in the clusters where they were found or placed.
-- input terms: the terms to estimate
select term_id, cluster1, cluster2, cluster3, cluster4 from inputs.terms
union all
select paths.term_id, paths.cluster1, paths.cluster2, paths.cluster3, paths.cluster4
from hierarchy.term_paths as paths
anti join inputs.terms as requested on paths.term_id = requested.term_id
