-- The paper's ten predictions for the forecast week.
-- input scores: predictions.term_scores, on pooled/steps/predict/method_totals
select * from inputs.scores  -- noqa: AM04
where week = $week
