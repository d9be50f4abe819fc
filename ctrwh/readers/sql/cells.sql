-- Reading one cell. A read_ or check_ macro gives null for an invalid value, and tries the usual, cheap case first.

-- Without white space round it, or the ="..." that keeps a spreadsheet from reading an id as a number.
create macro strip_cell(cell) as
regexp_replace(regexp_replace(cell, '^[\s\pZ]+|[\s\pZ]+$', '', 'g'), '^="(.*)"$', '\1');

create macro is_missing(cell) as
cell is null
or lower(strip_cell(cast(cell as varchar))) in ('', '-', '--', '—', '–', 'null', 'none', 'nan', 'na', 'n/a', '\n');

-- What a failed formula leaves, such as #NAME? for the keyword +red +shoes, in any language.
create macro is_spreadsheet_error(cell) as case
    when cell like '#%' then regexp_full_match(cell, '#(N/[AD]|NV|Н/Д|[¿¡]?[\p{Lu}/0]+[!?])')
    else false
end;

create macro is_too_long(cell, max_length) as
case when strlen(cell) > max_length then length(cell) > max_length else false end;

create macro read_text(cell) as nfc_normalize(case
    when cell >= '0' and cell < '{' and cell not like '% ' and cell not like '=%' then cell
    when cell <> '' and strip_cell(cell) not in ('', '-', '--', '—', '–') and not is_spreadsheet_error(cell)
        then strip_cell(cell)
end);

create macro read_term(cell) as case when cell not in ('--', ' --') then clean_term(cell) end;

create macro read_keyword_match_type(cell) as case
    when cell like '[%]' then 'exact'
    when cell like '"%"' then 'phrase'
    when ltrim(cell) like '+%' then 'broad'
end;

-- Google's geo target of a country is 2000 plus its numeric ISO code.
create macro read_country_key(cell) as regexp_replace(lower(cell), '^(?:geotargetconstants/)?2(\d{3})$', '\1');

create macro read_flag(cell) as case
    when lower(strip_cell(cell)) in ('1', '1.0', 'true', 't', 'yes') then 1
    when lower(strip_cell(cell)) in ('0', '0.0', 'false', 'f', 'no') then 0
end;

-- A list as JSON, or as Python and DuckDB print one.
create macro read_list(cell) as
case when json_valid(cell) then json_extract_string(cell, '$[*]') else try_cast(cell as varchar[]) end;

create macro first_filled_cell(first_cell, second_cell) as
case when trim(first_cell) not in ('', '-', '--') then first_cell else coalesce(second_cell, first_cell) end;

-- The map of the (key, value) entries that have a value.
create macro create_attributes(entries) as map_from_entries(list_filter(entries, lambda entry: entry[2] is not null));

-- Numbers.

create macro read_formatted_number(cell, pattern, group_marks, decimal_mark) as case
    when regexp_full_match(cell, pattern)
        then try_cast(replace(regexp_replace(cell, group_marks, '', 'g'), decimal_mark, '.') as double)
end;

create macro currency_pattern() as '[A-Za-z]{0,2}\p{Sc}|\b[A-Z]{3}|руб|zł|Kč|kr|円|원';

create macro read_currency_sign(cell) as nullif(regexp_extract(cell, currency_pattern()), '');

create macro strip_currency(cell) as
replace(strip_cell(regexp_replace(cell, '(?:' || currency_pattern() || ')\.?[\s\pZ]*', '')), '−', '-');

-- A spreadsheet's accounting format shows zero as a currency sign and a dash.
create macro read_accounting_zero(cell) as case when strip_currency(cell) = '-' and strip_cell(cell) <> '-' then 0 end;

create macro strip_percent(cell) as strip_cell(regexp_extract(cell, '^(.*)%\s*$', 1));

create macro check_count(number) as
case when number between 0 and 1e12 and number = floor(number) then cast(number as bigint) end;

create macro check_finite(number) as case when abs(number) < 1e18 then number end;

-- The sum of a list of cells, as a cell. One that is not a number is returned instead, and so fails validation.
create macro add_cells(cells) as coalesce(
    list_filter(cells, lambda cell: try_cast(cell as double) is null and not is_missing(cell))[1],
    cast(list_sum(list_transform(cells, lambda cell: try_cast(cell as double))) as varchar)
);

create macro read_non_numeric(cell) as
case when not is_missing(cell) and not regexp_full_match(cell, '[-+<> \d.,%eE]+') then cell end;

-- Dates and times.

create macro check_year(day) as case when day between date '1990-01-01' and date '2099-12-31' then day end;

-- `origin` is the first day of any earlier week.
create macro truncate_to_week(day, origin) as day - cast((day - origin) % 7 as int);

create macro strip_time(cell) as case
    when cell like '%:%' then regexp_replace(cell, '(?:[Tt]|,? +)\d\d?:\d\d(?::\d\d)?[^ ]*(?: ?[AaPp][Mm])?', '', 'g')
    else cell
end;

-- The time after a date. Microsoft writes the hour after a bar.
create macro read_time(cell) as case
    when cell ilike '%:%m'
        then cast(try_strptime(regexp_extract(cell, '\d\d?:\d\d.*'), ['%I:%M:%S %p', '%I:%M %p']) as time)
    when cell like '%:%' then try_cast(regexp_extract(cell, '\d\d?:\d\d(?::\d\d)?') as time)
    when cell like '%|%' then try_cast(split_part(cell, '|', 2) || ':00' as time)
end;

create macro read_hour(cell) as coalesce(try_cast(cell || ':00' as time), read_time(cell));

-- Milliseconds since 1970, from that number, as Airbyte writes it, or from ISO text.
create macro read_timestamp(cell) as coalesce(try_cast(cell as bigint), epoch_ms(try_cast(cell as timestamptz)));
