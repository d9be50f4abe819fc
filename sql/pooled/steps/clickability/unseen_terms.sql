-- The terms that have ads but have had no impression in scope.
select unseen.* from pooled.unseen_terms as unseen  -- noqa: AM04
semi join pooled.ad_totals as totals on unseen.term_id = totals.term_id
