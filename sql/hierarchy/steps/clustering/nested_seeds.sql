-- The initial clusters of level 2: each seed, split among the level-3 clusters of its terms.
-- input seeds: from clustering/seeds
-- input parents: each term's level-3 cluster (term_index, cluster)
-- grain: term_index
select seeds.term_index, min(seeds.term_index) over (partition by seeds.cluster, parents.cluster) as cluster
from inputs.seeds as seeds
inner join inputs.parents as parents on seeds.term_index = parents.term_index
