-- The conversion rate, CPA and ROAS to expect of each clicked term in each ad group, by method 11's estimator with
-- clicks as the exposure. It reads all rows that have a conversions column, in scope or not, dated or not.
-- grain: term_id, source, advertiser, campaign, ad_group
-- kind: table
-- when: pooled_enabled
-- driver: ctrwh.estimation.conversions.build_conversion_estimates
-- steps: pooled/steps/conversions, pooled/steps/regression, pooled/steps/credibility
-- input estimates: pooled/steps/conversions/estimates
select
    cast(term as varchar) as term,  -- The search term or keyword.
    cast(source as varchar) as source,  -- As in `performance`.
    cast(advertiser as varchar) as advertiser,  -- Null where the data names none.
    cast(campaign as varchar) as campaign,  -- Likewise.
    cast(ad_group as varchar) as ad_group,  -- Likewise.
    cast(clicks as bigint) as clicks,  -- Over all time.
    cast(cost as double) as cost,  -- Over all time, in the reporting currency.
    cast(conversions as double) as conversions,  -- Over all time.
    cast(conversion_value as double) as conversion_value,  -- Over all time, in the reporting currency.
    cast(conversion_rate as double) as conversion_rate,  -- Conversions per click: the posterior mean.
    cast(conversion_rate_low as double) as conversion_rate_low,  -- The lower end of its 90% interval.
    cast(conversion_rate_high as double) as conversion_rate_high,  -- The upper end.
    cast(cpa as double) as cpa,  -- `cost_per_click` over `conversion_rate`.
    cast(cpa_low as double) as cpa_low,  -- The lower end of its 90% interval.
    cast(cpa_high as double) as cpa_high,  -- The upper end.
    cast(roas as double) as roas,  -- The expected value of a click over its cost. Null without conversion values.
    cast(roas_low as double) as roas_low,  -- The lower end of its 90% interval.
    cast(roas_high as double) as roas_high,  -- The upper end.
    cast(cost_per_click as double) as cost_per_click,  -- Recent clicks count more: the half-life is 180 days.
    cast(value_per_conversion as double) as value_per_conversion,  -- Shrunk to the ad group's and the account's.
    cast(posterior_shape as double) as posterior_shape,  -- Of the conversion rate's gamma posterior.
    cast(posterior_rate as double) as posterior_rate,  -- Its rate parameter: the shape over the mean.
    cast(prior_conversion_rate as double) as prior_conversion_rate,  -- From its words, ad group and related terms.
    cast(term_id as bigint) as term_id  -- Joins faster than the text.
from inputs.estimates
