-- The one spelling under which a term is stored and looked up.

create macro single_spaced(content) as trim(regexp_replace(content, '[\s\p{Z}\p{Cc}]+', ' ', 'g'));

-- Lower case and composed, with full-width letters and digits as plain ones, and without invisible marks.
create macro folded(content) as nfc_normalize(translate(
    lower(regexp_replace(content, '[\x{00ad}\x{200b}\x{200e}\x{200f}\x{2060}\x{feff}]', '', 'g')),
    '０１２３４５６７８９ａｂｃｄｅｆｇｈｉｊｋｌｍｎｏｐｑｒｓｔｕｖｗｘｙｚ',
    '0123456789abcdefghijklmnopqrstuvwxyz'
));

-- Without the punctuation of a keyword's match type: [exact], "phrase" and +broad +modifier. c++ and 5" stay.
create macro unwrapped(content) as trim(regexp_replace(
    trim(regexp_replace(content, '^(?:\[([^\[\]"]+)\]|"([^\[\]"]+)")$', '\1\2')),
    '(^| )\+([\p{L}\p{N}])', '\1\2', 'g'
));

-- Most terms are clean already, and testing for that is far cheaper than cleaning. A blank text gives null.
create macro clean_term(content) as case
    when regexp_matches(content, '^[a-z0-9#-*,-/:-@_]+(?: [a-z0-9#-*,-/:-@_]+)*$') then content
    when regexp_matches(content, '^[A-Za-z0-9#-*,-/:-@_]+(?: [A-Za-z0-9#-*,-/:-@_]+)*$') then lower(content)
    else nullif(unwrapped(single_spaced(folded(content))), '')
end;

create macro as_percent(share) as case
    when share > 0 and share < 0.005 then 'under 1%'
    when share >= 0.995 and share < 1 then 'over 99%'
    else cast(cast(floor(100 * share + 0.5) as int) as varchar) || '%'
end;
