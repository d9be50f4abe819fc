-- The initial clusters. Terms are grouped by their best shared pair of features or, with none, by their rarest
-- feature. A group of over $max_size terms is split. A cluster is numbered by its lowest term_index.
-- input shared_pairs: from clustering/shared_pairs
-- input rarest_edges: from clustering/rarest_edges
-- grain: term_index
with candidates as (
    select term_index, seed_key from inputs.shared_pairs
    union all
    select term_index, feature as seed_key from inputs.rarest_edges
    where rarity_rank = 1
),

best as (
    select term_index, max(seed_key) as seed_key from candidates
    group by term_index
),

splits as (
    select seed_key, (count(*) - 1) // $max_size + 1 as part_count from best
    group by seed_key
)

select
    best.term_index,
    min(best.term_index) over (partition by best.seed_key, best.term_index % splits.part_count) as cluster
from best
inner join splits on best.seed_key = splits.seed_key
