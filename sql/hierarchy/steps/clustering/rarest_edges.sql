-- Each term's five rarest features.
-- input edges: from clustering/edges
-- grain: term_index, rarity_rank
select
    term_index,
    feature,
    inverse_prior,
    cast(rank() over (partition by term_index order by pack_pair(inverse_prior, feature) desc) as int) as rarity_rank
from inputs.edges
qualify rarity_rank <= 5
