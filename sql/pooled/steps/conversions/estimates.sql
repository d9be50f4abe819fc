-- Each cell's conversion rate, CPA and ROAS. The value of a conversion is shrunk to the ad group's mean, and that to
-- the account's, each by three conversions. Values are taken to have a relative variance of 1 within a cell.
-- input cells: pooled/steps/credibility/cell_posteriors, on pooled/steps/conversions/cells
-- input terms: pooled/steps/regression/term_attributes
with account_values as (
    select
        *,
        sum(decayed_value) over account / nullif(sum(valued_conversions) over account, 0) as account_value,
        sum(decayed_value) over ad_group_cells as group_value,
        sum(valued_conversions) over ad_group_cells as group_conversions
    from inputs.cells
    window
        account as (partition by as_of, source, advertiser),
        ad_group_cells as (partition by as_of, context_id)
),

cell_values as (
    select
        *,
        (decayed_value + 3 * (group_value + 3 * account_value) / (group_conversions + 3)) / (valued_conversions + 3)
            as value_per_conversion,
        (1 + long_variance) * (1 + valued_conversions / power(valued_conversions + 3, 2) + 1 / (group_conversions + 3))
        - 1 as roas_variance,
        gamma_bound(long_rate, long_variance, -1) as rate_low,
        gamma_bound(long_rate, long_variance, 1) as rate_high
    from account_values
),

returns as (
    select *, long_rate * value_per_conversion / nullif(cost_per_click, 0) as roas from cell_values
)

select
    cells.as_of as cutoff, terms.term, cells.term_id, cells.source, cells.advertiser, cells.campaign, cells.ad_group,
    cells.clicks, cells.cost, cells.conversions, cells.conversion_value,
    cells.long_rate as conversion_rate,
    cells.rate_low as conversion_rate_low,
    cells.rate_high as conversion_rate_high,
    cells.cost_per_click / cells.long_rate as cpa,
    cells.cost_per_click / cells.rate_high as cpa_low,
    cells.cost_per_click / nullif(cells.rate_low, 0) as cpa_high,
    cells.roas,
    gamma_bound(cells.roas, cells.roas_variance, -1) as roas_low,
    gamma_bound(cells.roas, cells.roas_variance, 1) as roas_high,
    cells.cost_per_click,
    cells.value_per_conversion,
    1 / cells.long_variance as posterior_shape,
    1 / (cells.long_variance * cells.long_rate) as posterior_rate,
    cells.sibling_rate as prior_conversion_rate
from returns as cells
inner join inputs.terms as terms on cells.term_id = terms.term_id
