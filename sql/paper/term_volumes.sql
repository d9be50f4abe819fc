-- Each term's impressions within the scope, by week and over the rows that fit no one week.
-- grain: week, term_id
-- kind: inline by week
-- schema: paper
select week, term_id, impressions as volume from rollups.term_totals
union all
select week, term_id, cast(sum(impressions) as bigint) as volume from staging.rows_in_use
where week is null and in_scope
group by week, term_id
having sum(impressions) > 0
