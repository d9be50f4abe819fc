-- Each scored term-week with the rates of the built-in methods. That of a method that is switched off is null.
-- grain: week, term_id
-- kind: view by week
-- schema: evaluation
with rates as (
    select
        paper.*,
        cast(0 as double) as method_0,
        cast(pooled_rates.ctr as double) as method_11
    from predictions.term_scores as paper
    left join pooled.scores as pooled_rates on paper.week = pooled_rates.week and paper.term_id = pooled_rates.term_id
)

select
    *,  -- noqa: AM04
    list_value(
        method_0, method_1, method_2, method_3, method_4, method_5,
        method_6, method_7, method_8, method_9, method_10, method_11
    ) as built_in_ctrs  -- Method N's is element N + 1.
from rates
