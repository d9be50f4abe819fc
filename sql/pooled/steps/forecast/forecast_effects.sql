-- The effects of the fit of $fit_date.
-- input effects: pooled/steps/regression/crossed_effects
select factor, level, effect, variance from inputs.effects
where fit_date = $fit_date
