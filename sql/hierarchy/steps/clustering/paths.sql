-- Each term's four cluster ids. A term with no edge is a singleton at level 1, and in the catch-all above it.
-- input terms: the terms to cluster (term_id, term, impressions)
-- input term_indexes: from clustering/term_indexes
-- input level1: each term's cluster at level 1 (term_index, cluster)
-- input level2: the same at level 2
-- input level3: the same at level 3
-- input level4: the same at level 4
-- grain: term_id
select
    terms.term_id,
    terms.term,
    built_id(1, coalesce(level1.cluster, indexes.term_index)) as cluster1,
    built_id(2, coalesce(level2.cluster, 0)) as cluster2,
    built_id(3, coalesce(level3.cluster, 0)) as cluster3,
    built_id(4, if(level3.cluster > 0, level4.cluster, 0)) as cluster4,
    terms.impressions
from inputs.terms as terms
inner join inputs.term_indexes as indexes on terms.term_id = indexes.term_id
left join inputs.level1 as level1 on indexes.term_index = level1.term_index
left join inputs.level2 as level2 on indexes.term_index = level2.term_index
left join inputs.level3 as level3 on indexes.term_index = level3.term_index
left join inputs.level4 as level4 on indexes.term_index = level4.term_index
