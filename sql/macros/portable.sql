-- Building blocks whose built-in forms differ between DuckDB and Spark.

-- 63 bits of the text's MD5, read as a little-endian number: the same on every engine and in every version.
-- Stored ids are made with it, so it cannot change.
create macro stable_hash(content) as cast(md5_number(content) & 9223372036854775807 as bigint);

create macro add_days(start_day, n) as cast(start_day + cast(n as int) as date);

create macro days_between(earlier, later) as cast(date_diff('day', earlier, later) as int);
