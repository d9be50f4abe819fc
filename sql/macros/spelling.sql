-- Spelling correction for `predict`.

-- A short word or a code is one edit away from too many others.
create macro is_correctable(word) as length(word) between 4 and 40 and not regexp_matches(word, '[0-9]');

-- A word, and each text that lacks one of its letters. Two words a single edit apart share one of these.
create macro deletions_of(word) as
list_transform(range(length(word) + 1), lambda i: left(word, i) || substring(word, i + 2));
