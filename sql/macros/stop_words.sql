-- Words that name no topic.

-- Function words, a line or two for each of English, Dutch, German, French, Spanish, Portuguese, Italian, Polish,
-- Turkish and Russian. Negations are omitted, and so are words that are common nouns in another of these languages,
-- such as Dutch "door" and German "hat".
create macro stop_words() as
string_split(
    'a about am an and any are as at be by can could did do does for from get has have how i if in into is it its '
    || 'many me much my of on or our per should so than that the their there this to vs was we what when where which '
    || 'who why will with would you your '
    || 'aan als bij dat de deze dit een en het hoe hoeveel ik je met mijn naar om op te tot uit van voor waar wat '
    || 'welke zijn '
    || 'auf aus bei das dem der des die ein eine einen für ich im ist mein mit nach oder sind und vom von warum '
    || 'welche wie wo zu zum zur '
    || 'à au aux avec ce comment dans du est et la le les mon ou où par pour que quel quelle qui sur un une '
    || 'al como cómo con cual cuál cuanto cuánto del donde dónde el es las los mi para por qué se una y '
    || 'ao com da dos e é em na nas nos o onde os qual quanto um uma '
    || 'alla che dei della delle di gli il lo nel sul è '
    || 'co czy dla gdzie ile jak jaki jest od po się w z za ze '
    || 'bir bu için ile mı mu nasıl ne nedir ve veya '
    || 'в во где для и из к как какой на о от по с со у что это',
    ' '
);

-- Stop words and shopping modifiers. They neither label a cluster nor choose a new term's branch.
create macro filler_words() as
list_concat(
    stop_words(),
    string_split(
        'best buy cheap free near need online beste goedkoop goedkope gratis kopen günstig kaufen kostenlos acheter '
        || 'gratuit meilleur barato comprar mejor melhor comprare migliore najlepszy tanie ucuz купить недорого',
        ' '
    )
);
