-- The rows of one long text, which reaches DuckDB far sooner than a list of many.
-- input texts: one row, with `texts` and the `separator` between them
select
    unnest(string_split(texts, separator)) as term,
    cast(null as varchar) as campaign,
    cast(null as varchar) as ad_group,
    cast(null as varchar) as match_type
from inputs.texts
where texts != ''
