-- Of the `cells` with a point or a comma in them: an example of each shape in each column, and how many have it.
select name, min(cell) as example, count(*) as frequency
from cells
where (cell like '%.%' or cell like '%,%') and strlen(cell) < 30
group by name, regexp_replace(translate(cell, '12345678', '99999999'), '(\d{4})\d+', '\1', 'g')
order by all
limit 10000
