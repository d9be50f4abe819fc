-- Tokenising and stemming a term.

-- Thai, Lao, Myanmar, Khmer, kana and Han: the scripts that put no spaces between words.
create macro unspaced_letters() as
'\x{0E00}-\x{0EFF}\x{1000}-\x{109F}\x{1780}-\x{17FF}\x{3040}-\x{30FF}\x{3400}-\x{9FFF}';

-- The unspaced runs of a text without their first letters, so that their bigrams are the overlapping ones.
create macro unspaced_tails(content) as
array_to_string(
    regexp_extract_all(content, '[' || unspaced_letters() || ']([' || unspaced_letters() || ']+)', 1), ' '
);

-- Runs of letters and digits. In a script without spaces, every character bigram and every Han character.
create macro words_of(content) as
case
    when regexp_matches(content, '^[a-z0-9 ]*$') then string_split(content, ' ')
    when not regexp_matches(content, '[' || unspaced_letters() || ']')
        then regexp_extract_all(content, '[\p{L}\p{M}\p{N}]+')
    else list_concat(
        regexp_extract_all(content, '[\x{3400}-\x{9FFF}]|[^\p{P}\p{S}\p{Z}' || unspaced_letters() || ']+'),
        regexp_extract_all(content, '[' || unspaced_letters() || ']{2}'),
        regexp_extract_all(unspaced_tails(content), '[' || unspaced_letters() || ']{2}')
    )
end;

-- With the empty word, whose frequency in an index is then the number of terms.
create macro indexed_words(content) as list_append(words_of(content), '');

create macro strip_plural_s(word) as
if(length(word) > 3 and word like '%s' and word not like '%ss', left(word, length(word) - 1), word);

create macro strip_final_e(word) as if(length(word) > 4 and word like '%e', left(word, length(word) - 1), word);

-- The hash of a word's stem, which an English plural shares with its singular. It is stored, so it cannot change.
create macro word_feature(word) as stable_hash(strip_final_e(strip_plural_s(word)));

-- An Amazon ASIN or an ISBN-10, bare or as a product target such as asin="b0...".
create macro is_product_id(content) as
regexp_matches(content, '^(?:asin[a-z-]*=.*|b0[a-z0-9]{8}|[0-9]{9}[0-9x])$');
