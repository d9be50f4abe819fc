"""Google Ads downloads and Search Console exports in each language. All rows are synthetic."""

from datetime import date

import pytest

from ctrwh.readers import get_account_total_rank, is_detail_total, is_hidden_total
from ctrwh.readers.platforms import get_platforms, normalize_name

# The period; the header; a row's match type, device, impressions and cost; and three totals' labels.
GOOGLE_ADS = {
    "de": (
        "2. März 2026 - 8. März 2026",
        "Suchbegriff|Keyword-Option|Kampagne|Gerät|Impressionen|Klicks|Kosten|Conversions|Conv.-Wert",
        "Genau passend|Mobiltelefone|1.240|7,50",
        "Gesamt: Suchbegriffe|Gesamt: Sonstige Suchbegriffe|Gesamt: Konto",
    ),
    "fr": (
        "2 mars 2026 - 8 mars 2026",
        "Terme de recherche|Type de correspondance|Campagne|Appareil|Impr.|Clics|Coût|Conversions|Valeur de conv.",
        "Mot clé exact|Téléphones mobiles|1\u202f240|7,50",
        "Total\u00a0: Termes de recherche|Total\u00a0: Autres termes de recherche|Total\u00a0: Compte",
    ),
    "es": (
        "2 de marzo de 2026 - 8 de marzo de 2026",
        "Término de búsqueda|Tipo de concordancia|Campaña|Dispositivo|Impr.|Clics|Coste|Conversiones|Valor de conv.",
        "Concordancia exacta|Teléfonos móviles|1.240|7,50",
        "Total: Términos de búsqueda|Total: Otros términos de búsqueda|Total: Cuenta",
    ),
    "pt": (
        "2 de março de 2026 - 8 de março de 2026",
        "Termo de pesquisa|Tipo de corresp.|Campanha|Dispositivo|Impr.|Cliques|Custo|Conversões|Valor conv.",
        "Correspondência exata|Smartphones|1.240|7,50",
        "Total: termos de pesquisa|Total: outros termos de pesquisa|Total: conta",
    ),
    "it": (
        "2 marzo 2026 - 8 marzo 2026",
        "Termine di ricerca|Tipo di corrispondenza|Campagna|Dispositivo|Impr.|Clic|Costo|Conversioni|Valore conv.",
        "Corrispondenza esatta|Cellulari|1.240|7,50",
        "Totale: termini di ricerca|Totale: altri termini di ricerca|Totale: account",
    ),
    "nl": (
        "2 maart 2026 - 8 maart 2026",
        "Zoekterm|Zoektype|Campagne|Apparaat|Vertoningen|Klikken|Kosten|Conversies|Conv.waarde",
        "Exact zoeken|Mobiele telefoons|1.240|7,50",
        "Totaal: zoektermen|Totaal: andere zoektermen|Totaal: account",
    ),
    "pl": (
        "2 marca 2026 - 8 marca 2026",
        "Wyszukiwane hasło|Typ dopasowania|Kampania|Urządzenie|Wyświetl.|Kliknięcia|Koszt|Konwersje|Wartość konw.",
        "Dopasowanie ścisłe|Telefony komórkowe|1\u00a0240|7,50",
        "Łącznie: wyszukiwane hasła|Łącznie: inne wyszukiwane hasła|Łącznie: konto",
    ),
    "tr": (
        "2 Mart 2026 - 8 Mart 2026",
        "Arama terimi|Eşleme türü|Kampanya|Cihaz|Göstr.|TIKLAMALAR|Maliyet|Dönüşümler|Dönş. değeri",
        "Tam eşleme|Cep telefonları|1.240|7,50",
        "Toplam: Arama terimleri|Toplam: Diğer arama terimleri|Toplam: Hesap",
    ),
    "ja": (
        "2026年3月2日 - 2026年3月8日",
        "検索語句|マッチタイプ|キャンペーン|デバイス|表示回数|クリック数|費用|コンバージョン|コンバージョン値",
        "完全一致|スマートフォン|1,240|7.50",
        "合計: 検索語句|合計: その他の検索語句|合計: アカウント",
    ),
    "zh": (
        "2026年3月2日 - 2026年3月8日",
        "搜索字词|匹配类型|广告系列|设备|展示次数|点击次数|费用|转化次数|转化价值",
        "完全匹配|手机|1,240|7.50",
        "总计：搜索字词|总计：其他搜索字词|总计：账号",
    ),
    "zh_Hant": (
        "2026年3月2日 - 2026年3月8日",
        "搜尋字詞|比對類型|廣告活動|裝置|曝光|點擊|費用|轉換|轉換價值",
        "完全比對|手機|1,240|7.50",
        "總計：搜尋字詞|總計：其他搜尋字詞|總計：帳戶",
    ),
    "ko": (
        "2026. 3. 2.~2026. 3. 8.",
        "검색어|검색 유형|캠페인|기기|노출수|클릭수|비용|전환수|전환 가치",
        "일치검색|휴대전화|1,240|7.50",
        "전체: 검색어|전체: 기타 검색어|총계: 계정",
    ),
}
SEARCH_CONSOLE_HEADERS = [
    "Häufigste Suchanfragen,Klicks,Impressionen,CTR,Position",
    "Requêtes les plus fréquentes,Clics,Impressions,CTR,Position",
    "Consultas principales,Clics,Impresiones,CTR,Posición",
    "Top consultas,Cliques,Impressões,CTR,Posição",
    "Query più frequenti,Clic,Impressioni,CTR,Posizione",
    "Meest uitgevoerde zoekopdrachten,Aantal klikken,Vertoningen,CTR,Positie",
    "Najczęstsze zapytania,Kliknięcia,Wyświetlenia,CTR,Pozycja",
    "En çok yapılan sorgular,Tıklamalar,Gösterimler,TO,Pozisyon",
    "上位のクエリ,クリック数,表示回数,CTR,掲載順位",
    "热门查询,点击次数,展示,点击率,排名",
    "熱門查詢項目,點擊,曝光,點閱率,排名",
    "인기 검색어,클릭수,노출,CTR,게재 순위",
]


@pytest.mark.parametrize("language", GOOGLE_ADS)
def test_google_ads_download(read_lines, language):
    period, header, row, labels = GOOGLE_ADS[language]
    match_type, device, impressions, cost = row.split("|")
    detail, hidden, account = labels.split("|")
    lines = [
        period,
        header,
        f"kite|{match_type}|Toys|{device}|{impressions}|10|{cost}|2|30",
        *(f"{label}| --| --||{impressions}|10|{cost}|2|30" for label in (detail, hidden, account)),
    ]
    result = read_lines(*(line.replace("|", "\t") for line in lines))
    assert (result.file.platform, result.file.ignored_columns) == ("google_ads", [])
    assert result.select("week, term, match_type, campaign, device") == [
        (date(2026, 3, 2), "kite", "exact", "Toys", "mobile")
    ]
    assert result.select("impressions, clicks, cost, conversions, conversion_value") == [(1240, 10, 7.5, 2, 30)]
    assert {row["aside"] for row in result.rows} == {None, *(f"total {label}" for label in (detail, hidden, account))}
    assert [is_hidden_total(label) for label in (detail, hidden, account)] == [False, True, False]
    assert [is_detail_total(label) for label in (detail, account)] == [True, False]
    assert [get_account_total_rank(label) for label in (detail, hidden, account)] == [None, None, 0]


@pytest.mark.parametrize("header", SEARCH_CONSOLE_HEADERS)
def test_search_console_export(read_lines, header):
    result = read_lines(header, "kite,10,100,10%,2.5", "合計,1,5,20%,1")
    assert result.select("source, channel, term, impressions, clicks") == [
        ("search_console", "organic", "kite", 100, 10),
        ("search_console", "organic", "合計", 5, 1),
    ]


def test_google_total_in_unlisted_language_is_not_term(read_lines):
    lines = "Hakutermi,Campaign,Impr.,Clicks", "leija,Toys,10,1", "Yhteensä: tili, --,50,3"
    assert read_lines(*lines, columns={"term": "Hakutermi"}).select("term") == ["leija"]


def test_name_means_one_column_within_platform():
    for platform in get_platforms().values():
        columns = {name: keys for name, keys in platform.columns.items() if name != "keyword_match_type"}
        keys = [key for spellings in columns.values() for key in set(map(normalize_name, spellings))]
        assert [key for key in keys if keys.count(key) > 1 or not key] == []
