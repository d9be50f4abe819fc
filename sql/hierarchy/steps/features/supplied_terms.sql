-- The terms of the supplied hierarchy, with their texts and paths.
-- grain: term_id
select ids.term_id, paths.term, ids.cluster1, ids.cluster2, ids.cluster3, ids.cluster4
from staging.supplied_paths as paths
inner join hierarchy.supplied_ids as ids on paths.term_id = ids.term_id
