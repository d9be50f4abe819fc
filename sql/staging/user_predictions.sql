-- A user's own predictions: each as the newest file that holds it has it.
-- A file loaded with --replace drops the earlier predictions of its methods for its weeks.
-- grain: week, term_id, method_name
-- kind: inline by week
-- schema: staging
select
    week,
    term_id,
    method_name,
    predicted_ctr
from stored.user_predictions
qualify
    load_id = max(load_id) over (partition by week, term_id, method_name)
    and load_id >= max(case when replaces_all then load_id else 0 end) over (partition by week, method_name)
