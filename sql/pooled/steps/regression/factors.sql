-- The factors of each fit, with their numbers of coefficients, in the order of the coefficients' indexes.
-- input coefficients: pooled/steps/regression/coefficients
select fit_index, factor, count(*) as coefficient_count
from inputs.coefficients
group by fit_index, factor
order by min(coefficient_index)
