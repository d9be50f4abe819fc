-- One of a spreadsheet's subtotals by term, such as `boots Total`, if the file has them. Real queries end in "total"
-- too, so several must repeat their term's counts exactly, and together hold over a third of $total_impressions.
-- input stored_rows: the rows of one file
with subtotals as materialized (
    select
        term as label,
        trim(regexp_extract(term, $pattern, 1), '[]"') as subject,
        sum(impressions) as impressions,
        sum(clicks) as clicks
    from inputs.stored_rows
    where regexp_matches(term, $pattern)
    group by term
),

subjects as (
    select term as subject, sum(impressions) as impressions, sum(clicks) as clicks
    from inputs.stored_rows
    where term in (select subtotals.subject from subtotals)
    group by term
)

select min(subtotals.label) as example
from subtotals
semi join subjects using (subject, impressions, clicks)
having count(*) > 1 and 3 * sum(impressions) > $total_impressions
