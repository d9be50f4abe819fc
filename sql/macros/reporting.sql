-- Helpers of the report's models.

-- An aggregate: sum(numerator) / sum(denominator) over the rows that have both, so that a source with no cost or no
-- conversion column does not dilute a CPC, CPA or ROAS.
create macro ratio_of_sums(numerator, denominator) as
rate(sum(if(denominator is null, null, numerator)), sum(if(numerator is null, null, denominator)));

-- An aggregate: the one distinct value that is not null, or null if there are several.
create macro only_value(item) as if(min(item) = max(item), min(item), null);

-- A term with spaces in place of the punctuation that separates words.
create macro replace_punctuation(content) as regexp_replace(content, '[.,;:!?+_/()\[\]"-]', ' ', 'g');

-- A term or a brand's name in the form in which the two are compared.
create macro normalize_brand_text(content) as
trim(regexp_replace(replace_punctuation(lower(content)), '[ ''’]+', ' ', 'g'));

-- Whether a row's days lie from first_day to last_day. With no first_day every row does, undated ones too.
create macro is_within(row_start, row_end, first_day, last_day) as
first_day is null or (row_start >= first_day and row_end <= last_day);

-- Whether a source is in a list. A null list holds every source.
create macro is_listed(source_name, source_names) as source_names is null or list_contains(source_names, source_name);

-- The texts to search terms for, given the setting `report.brand`. A name matches as whole words, or anywhere in
-- scripts without letter case, many of which put no spaces between words.
create macro brand_patterns(brand_names) as list_transform(
    list_filter(
        list_transform(cast(brand_names as varchar[]), lambda brand: normalize_brand_text(translate(
            lower(brand), '０１２３４５６７８９ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ　', '0123456789abcdefghijklmnopqrstuvwxyz '
        ))),
        lambda brand: brand <> ''
    ),
    lambda brand: if(upper(brand) = brand and regexp_matches(brand, '[^ -~]'), brand, ' ' || brand || ' ')
);

create macro is_brand_term(content, patterns) as
array_length(list_filter(patterns, lambda needle: contains(' ' || normalize_brand_text(content) || ' ', needle))) > 0;
