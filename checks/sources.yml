name: sources
meta:
  table: sources
expectations:
  - type: unexpected_rows_expectation
    severity: warning
    description: Every source includes the rows that had no click.
    notes: Its CTRs are too high. Load a report that has all rows, such as Amazon's targeting report.
    meta:
      name: clicked_only
      problem: Only the rows that had a click were exported from {source}.
    kwargs:
      unexpected_rows_query: |
        select source, report_kind, impressions
        from {batch}
        where clicked_only and in_main_channel

  - type: unexpected_rows_expectation
    severity: warning
    description: The platforms name the terms behind most of the traffic.
    notes: Results by term describe the named terms only, and `account_totals` has all the traffic.
    meta:
      name: hidden_share
      problem: The platform hides the terms behind many of the clicks from {source}.
    kwargs:
      unexpected_rows_query: |
        select source, round(hidden_share, 3) as hidden_share
        from {batch}
        cross join settings
        where in_main_channel and hidden_share > checks_hidden_share

  - type: unexpected_rows_expectation
    severity: warning
    description: All costs are in one currency.
    notes: >-
      Cost totals leave out all but the reporting currency. Load a file that names none again with --currency CODE.
      Otherwise export in one currency, or keep a warehouse for each.
    meta:
      name: mixed_currencies
      problem: "Costs come in more than one currency: {currency}."
    kwargs:
      unexpected_rows_query: |
        with used as (
            select source, unnest(string_split(currencies, ', ')) as currency from {batch}
            union
            select source, 'unnamed' from staging.week_totals where currency is null and cost is not null and main_cost is null
        )

        select source, currency
        from used
        where (select count(distinct currency) from used) > 1

  - type: unexpected_rows_expectation
    severity: warning
    description: The scope keeps a fair share of each source's impressions.
    notes: The paper's methods see only that part. The `scope` settings widen it.
    meta:
      name: narrow_scope
      problem: The scope keeps little of the traffic from {source}.
    kwargs:
      unexpected_rows_query: |
        select source, scope, round(scope_share, 4) as scope_share
        from {batch}
        cross join settings
        where scope_share < checks_scope_share
