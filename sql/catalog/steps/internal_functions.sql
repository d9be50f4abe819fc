-- Those of the function names $names that DuckDB itself defines.
select distinct function_name
from duckdb_functions()
where internal and list_contains($names, function_name)
order by function_name
