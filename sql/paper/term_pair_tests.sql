-- Whether two terms' advertisers have different CTRs at one position, by the two-sided Wilcoxon rank-sum test with
-- mid-ranks and the tie and continuity corrections: the 2006 paper's table 1. Empty without positions and advertisers.
-- grain: position, term_a, term_b
-- kind: view
with rates as (
    select position, term, ctr from paper.advertiser_rates
),

other_terms as (
    select distinct position, term from rates
),

-- For each pair and each distinct CTR, how many advertisers of either term have it.
ties as (
    select
        rates.position,
        least(rates.term, other_terms.term) as term_a,
        greatest(rates.term, other_terms.term) as term_b,
        rates.ctr,
        cast(count(*) as double) as tie_count,
        cast(count(*) filter (where rates.term < other_terms.term) as double) as count_a
    from rates
    inner join other_terms on rates.position = other_terms.position and rates.term != other_terms.term
    group by all
),

ranked as (
    select *, sum(tie_count) over (partition by position, term_a, term_b order by ctr) - (tie_count - 1) / 2 as mid_rank
    from ties
),

pairs as (
    select
        position, term_a, term_b,
        sum(count_a) as n_a,
        sum(tie_count - count_a) as n_b,
        sum(count_a * mid_rank) - sum(count_a) * (sum(count_a) + 1) / 2 as u,
        sum(tie_count) + 1
        - sum(tie_count * tie_count * tie_count - tie_count) / (sum(tie_count) * (sum(tie_count) - 1)) as tie_corrected
    from ranked
    group by position, term_a, term_b
)

select
    position,  -- Where the ads stood.
    term_a,  -- The pair's first term in the alphabet.
    term_b,  -- The other term.
    cast(n_a as int) as advertisers_a,  -- The first term's advertisers at this position.
    cast(n_b as int) as advertisers_b,  -- The other term's.
    u as u_statistic,  -- Mann and Whitney's U for the first term: above half the product, its CTRs are the higher.
    if(
        abs(u - n_a * n_b / 2) <= 0.5,
        1,
        erfc((abs(u - n_a * n_b / 2) - 0.5) / nullif(sqrt(n_a * n_b * tie_corrected / 6), 0))
    ) as p_value  -- From the normal approximation, and not corrected for the number of pairs.
from pairs
