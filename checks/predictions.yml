name: predictions
meta:
  weeks: changed
expectations:
  - type: unexpected_rows_expectation
    severity: critical
    description: Every method's predictions are finite and not negative.
    notes: Look at that week's rows in `predictions`, and at the `blend` and `pooled` settings.
    meta:
      name: valid_predictions
      table: evaluation.method_sums
      problem: A method predicts a CTR that is negative or not a finite number.
    kwargs:
      unexpected_rows_query: |
        select week, method, bucket, lowest_ctr, predicted_clicks
        from {batch}
        where (lowest_ctr >= 0 and isfinite(predicted_clicks)) is not true

  - type: unexpected_rows_expectation
    severity: critical
    description: The predictions of users' own methods are finite and not negative.
    notes: Correct the method's model, or withdraw its file with `ctrwh unload` and load a corrected one.
    meta:
      name: valid_loaded_predictions
      table: evaluation.user_scores
      problem: The method {method_name} predicts a CTR that is negative or not a finite number.
    kwargs:
      unexpected_rows_query: |
        select week, method_name, term_id, predicted_ctr
        from {batch}
        where (isfinite(predicted_ctr) and predicted_ctr >= 0) is not true

  - type: unexpected_rows_expectation
    severity: critical
    description: Method 11's rates and their variances are finite and not negative.
    notes: Run `ctrwh build --full`. If it fails too, set pooled.enabled to false and report this as a fault.
    meta:
      name: valid_pooled_rates
      table: pooled.scores
      problem: Method 11 has a rate or a variance that is negative or not a finite number.
    kwargs:
      unexpected_rows_query: |
        select week, term_id, ctr, relative_variance, expected_clicks
        from {batch}
        where (isfinite(expected_clicks + expected_variance) and least(expected_clicks, expected_variance) >= 0) is not true
            or impressions > 0 and (isfinite(ctr + relative_variance) and least(ctr, relative_variance) >= 0) is not true

  - type: unexpected_rows_expectation
    severity: critical
    description: The forecast's rates and their variances are finite and not negative.
    notes: Run `ctrwh build --full`. If it fails too, set pooled.enabled to false and report this as a fault.
    meta:
      name: valid_forecast
      table: pooled.term_estimates
      problem: The forecast has a rate or a variance that is negative or not a finite number.
    kwargs:
      unexpected_rows_query: |
        select term_id, ctr, relative_variance
        from {batch}
        where (isfinite(ctr) and ctr >= 0 and isfinite(relative_variance) and relative_variance >= 0) is not true

  - type: unexpected_rows_expectation
    severity: critical
    description: The estimated conversion rates and their posteriors are finite and positive.
    notes: Run `ctrwh build --full`. If it fails too, set pooled.enabled to false and report this as a fault.
    meta:
      name: valid_conversion_rates
      table: conversion_estimates
      problem: A conversion rate or its posterior shape is not a positive, finite number.
    kwargs:
      unexpected_rows_query: |
        select term, campaign, ad_group, conversion_rate, posterior_shape
        from {batch}
        where (isfinite(conversion_rate + posterior_shape) and least(conversion_rate, posterior_shape) > 0) is not true
