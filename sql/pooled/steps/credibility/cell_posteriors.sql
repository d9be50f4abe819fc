-- The last step of the downward pass: each cell's posterior rate, from its long-run sums.
-- input cells: pooled/steps/credibility/prior_rates
-- input terms: pooled/steps/credibility/node_posteriors, for level 0
-- noqa: disable=AM04
with cells as (
    select
        priors.*,
        priors.prior_rate * terms.multiplier as term_rate,
        priors.prior_rate * terms.sibling_multiplier as sibling_rate,  -- Without the term's own history.
        terms.relative_variance + priors.text_variance * power(1 - terms.credibility, 2) as term_variance,
        terms.credibility as term_credibility
    from inputs.cells as priors
    inner join inputs.terms as terms on priors.as_of = terms.as_of and priors.term_id = terms.node
)

select
    *,
    term_rate * posterior_multiplier(cell_variance, events, term_rate * exposure) as long_rate,
    posterior_variance(cell_variance, events, term_rate * exposure, term_variance) as long_variance,
    cell_variance / (1 + cell_variance * events) as unshared_variance,  -- The part that no other cell shares.
    (1 - term_credibility) * prior_weight(cell_variance, term_rate * exposure) as long_prior_weight
from cells
