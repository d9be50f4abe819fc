-- For each term, the pair of its features that recurs in other terms most in excess of chance.
-- Reads the pairs of shard $shard of $shard_count, so a term can have a row in each shard.
-- input rarest_edges: from clustering/rarest_edges
with pairs as (
    select
        rarer.term_index,
        pack_pair(rarer.feature, commoner.feature) as pair,
        cast(rarer.inverse_prior as double) * commoner.inverse_prior as inverse_prior
    from inputs.rarest_edges as rarer
    inner join inputs.rarest_edges as commoner
        on rarer.term_index = commoner.term_index and rarer.rarity_rank < commoner.rarity_rank
    where rarer.feature % $shard_count = $shard
),

shared as (
    select pair, pack_pair(floor(1000 * ln(3 + max(inverse_prior) * (count(*) - 1))), min(term_index)) as seed_key
    from pairs
    group by pair
    having count(*) > 1
)

select
    pairs.term_index,
    max(shared.seed_key) as seed_key  -- Identifies the pair, and sorts by its score.
from pairs
inner join shared on pairs.pair = shared.pair
group by pairs.term_index
