-- How a predicted rate is scored against the clicks that followed.

-- The paper's error E.
create macro click_error(ctr, n_impressions, n_clicks) as abs(ctr * n_impressions - n_clicks) / (n_clicks + 1);

-- The floor keeps a prediction of zero from costing infinitely much. IF is faster than GREATEST.
create macro floored_ctr(ctr) as if(ctr > cast(0.0001 as double), ctr, cast(0.0001 as double));

create macro poisson_deviance(ctr, n_impressions, n_clicks) as
2 * (
    floored_ctr(ctr) * n_impressions - n_clicks
    + if(n_clicks > 0, n_clicks * ln(n_clicks / (floored_ctr(ctr) * n_impressions)), 0)
);

-- An aggregate: the sums from which a method's scores are made.
create macro score_sums(ctr, n_impressions, n_clicks) as
struct_pack(
    error := sum(click_error(ctr, n_impressions, n_clicks)),
    deviance := sum(poisson_deviance(ctr, n_impressions, n_clicks)),
    predicted_clicks := sum(ctr * n_impressions),
    lowest_ctr := min(ctr)
);

-- The narrowest bucket of a term with `n` impressions in the reference week. B1 also includes the novel terms.
create macro volume_bucket(n) as
case when n = 0 then 'novel' when n <= 10 then 'B1' when n <= 50 then 'B2' else 'B3' end;
