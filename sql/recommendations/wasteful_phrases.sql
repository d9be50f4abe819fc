-- The posterior of each candidate that converts at 55% of the expected rate or less.
-- Each row of traffic is evidence for only one of them, the most significant, so that a word is not confounded with a
-- wasteful word that it co-occurs with.
-- grain: account_id, negative, match_type, multiplier
-- kind: table
-- schema: recommend
with low_rate_terms as (
    select
        *,
        -- The log likelihood ratio against the expected rate, rounded so that equal traffic ties.
        round(
            total_conversions * ln(greatest(total_conversions, 1e-9) / total_expected)
            + total_expected - total_conversions, 6
        ) as significance
    from recommend.phrase_terms
    where total_conversions <= 0.55 * total_expected
    qualify row_number() over (
        partition by row_id order by significance desc, match_type asc, length(negative) asc, negative asc
    ) = 1
),

evidence as (
    select
        account_id, negative, match_type,
        max(significance) as significance,
        count(distinct term) as term_count,
        max(term_expected) / max(total_expected) as top_term_share,
        sum(conversions) as conversions,
        sum(expected) as expected
    from low_rate_terms
    group by account_id, negative, match_type
    having sum(expected) >= 2 and sum(conversions) <= 0.55 * sum(expected)
),

joint as (
    select
        e.*,
        p.multiplier,
        p.weight * relative_likelihood(e.conversions, e.expected, p.multiplier) as density
    from evidence as e
    inner join recommend.phrase_prior as p on e.account_id = p.account_id
)

select
    account_id, negative, match_type, significance,
    -- Whether it can stand as a negative. A phrase that rests on one or two terms is blocked term by term.
    match_type = 'exact' or (term_count >= 3 and top_term_share <= 0.8) as is_supported,
    multiplier,
    density / sum(density) over (partition by account_id, negative, match_type) as posterior
from joint
