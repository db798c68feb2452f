import pytest

import glyphsmith
from glyphsmith.language import parse_languages


@pytest.mark.parametrize(
    ("given", "codes"),
    [
        ("zh-CN, ZH,zh_Hans , cmn", ["zh"]),
        ("zh_TW,zh-HK,zh-hant", ["zh-Hant"]),
        ("ja_JP.UTF-8 ko-KR", ["ja", "ko"]),
        ("uk, bg, sr, kk, el, pl, tr, vi", ["uk", "bg", "sr", "kk", "el", "pl", "tr", "vi"]),
        (["sr-Latn", "rus", "pt-BR"], ["sr-Latn", "ru", "pt"]),
    ],
)
def test_usual_spellings(given, codes):
    assert [language.code for language in parse_languages(given)] == codes


@pytest.mark.parametrize(
    ("code", "some"),
    [("uk", "ҐґЄїʼ"), ("kk", "ӘғҢұ"), ("el", "ΆΐςΫ"), ("tr", "İıŞğ"), ("vi", "ỨặĐơ₫")],
)
def test_both_cases_of_every_letter(code, some):
    assert set(some) <= parse_languages(code)[0].characters


def test_the_list_gives_codes_that_work_and_their_counts(cli):
    rows = {line.split()[0]: line.split()[1] for line in cli("languages").output.splitlines()}
    assert len(rows) == len(glyphsmith.languages()) > 900
    assert [language.code for language in parse_languages(list(rows))] == list(rows)
    assert rows["ko"] == f"{len(parse_languages('ko')[0].characters):,}"


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("ar", "Arabic (ar): its script needs shaping"),
        ("hi", "needs shaping"),
        ("th", "needs shaping"),
        ("ka", "no content face has its script"),
        ("xx", "Unknown language 'xx'. `glyphsmith languages` lists"),
        ("und", "Unknown language 'und'"),
        (",", "No language"),
    ],
)
def test_refusals_give_their_reason(refused, style, code, message):
    assert message in refused("make-font", style, "--langs", code)
