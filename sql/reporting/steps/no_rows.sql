-- The columns of a table, with none of its rows.
-- input rows: Any table.
select * from inputs.rows  -- noqa: AM04
where false
