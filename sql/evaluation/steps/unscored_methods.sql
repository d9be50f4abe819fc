-- The added methods that cover no scored term-week.
-- grain: name
select methods.name
from methods
anti join evaluation.pair_scores as scores on methods.method = scores.method
where methods.origin != 'built-in'
order by methods.name
