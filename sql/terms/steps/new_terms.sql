-- The unlisted terms that first occur in the week $first_week or later, each with the week in which it does.
-- input earlier_terms: rollups.unlisted_terms as last built, of which only the weeks $valid_weeks still hold
-- grain: term_id
with earlier as (
    select term_id from inputs.earlier_terms
    where list_contains(cast($valid_weeks as date[]), week)
),

occurrences as (
    select loaded.week, loaded.term_id, loaded.term
    from staging.rows_in_use as loaded
    anti join rollups.listed_terms as listed on loaded.term_id = listed.term_id
    anti join earlier on loaded.term_id = earlier.term_id
    where loaded.week >= cast($first_week as date)
)

select min(week) as week, term_id, term from occurrences
group by term_id, term
