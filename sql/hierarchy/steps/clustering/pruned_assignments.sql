-- A finished level 1, 3 or 4. A cluster of under $min_size terms is dissolved: into singletons if $to_singletons,
-- and otherwise into the catch-all, 0.
-- input assignments: each term's cluster (term_index, cluster)
-- input sizes: from clustering/cluster_sizes
-- grain: term_index
select
    assignments.term_index,
    case
        when sizes.cluster_size >= $min_size then assignments.cluster
        when $to_singletons then assignments.term_index  -- noqa: RF02
        else 0
    end as cluster
from inputs.assignments as assignments
inner join inputs.sizes as sizes on assignments.cluster = sizes.cluster
