"""The proof page, in a real browser."""

import shutil

import pytest

import glyphsmith
from glyphsmith.workflows import geometry
from pipelines import checks
from tests.conftest import EXAMPLES, SIX, copy_style, needs
from tests.shapes import Inspected

pytestmark = needs("chromium")
NAME = "</title><i>Ж & {{ 7*7 }}"
TEXT = '永国あ。</script><img src=x onerror="alert(1)"> &amp; Жук'


@pytest.fixture(scope="module")
def result(tmp_path_factory):
    style = copy_style(tmp_path_factory.mktemp("proof") / "style")
    shutil.copy(EXAMPLES / "book" / "U+0045.png", style / "IMG '&amp; 1.png")
    follow, harmed = geometry.followed, iter([True])
    with pytest.MonkeyPatch.context() as patch:  # the generator ruins the first ideograph
        patch.setattr(
            geometry,
            "followed",
            lambda *given: None if given[0].square and next(harmed, False) else follow(*given),
        )
        output = style.parent / "a.otf"
        return glyphsmith.make_font(style, "ja", output, name=NAME, text=TEXT + "😀", weight=1.1)


@pytest.fixture(scope="module")
def page(result, tmp_path_factory):
    alone = shutil.copy(result.proof, tmp_path_factory.mktemp("alone") / "proof.html")
    with checks.browser_page(alone) as opened:
        yield opened


def test_the_page_needs_no_other_file_and_draws_with_the_made_font(result, page):
    assert page.evaluate("performance.getEntriesByType('resource').length") == 0
    assert checks.fonts_drawing(page, "p.made, .grid b") == {Inspected(result.font).name(6)}


def test_the_users_names_and_text_stay_text(page):
    assert page.title() == page.inner_text("h1") == f"{NAME} Regular"
    assert page.locator("img, i").count() == 0
    assert set(page.locator("p.made").all_text_contents()) == {TEXT}
    assert "IMG '&amp; 1.png" in page.inner_text("#notes")


def test_it_shows_the_samples_the_glyphs_and_what_was_chosen(result, page):
    assert page.locator("figure:not(.reference) b").all_text_contents() == sorted(SIX)
    assert page.locator(".reference b").all_text_contents() == ["E"]
    drawn, baseline = (
        page.locator(f"figure {tag}").first.bounding_box() for tag in ("path", "line")
    )
    assert drawn["y"] + drawn["height"] == pytest.approx(baseline["y"], abs=2)
    assert page.locator("#glyphs b").all_text_contents() == [
        char for char in result.characters if not char.isspace()
    ]
    assert page.locator("#glyphs .own").all_text_contents() == sorted(SIX)
    assert page.inner_text("#guarded") == page.inner_text("#glyphs .guarded") == result.guarded
    assert all(text in page.inner_text("#settings") for text in (*result.content_faces, "1.1"))
    assert "U+1F600" in page.inner_text("#notes")


def test_typing_changes_every_size_and_names_what_the_font_lacks(page):
    page.locator("p.made").first.fill("国国国Q<b>")
    assert set(page.locator("p.made").all_text_contents()) == {"国国国Q<b>"}
    assert page.inner_text(".lacking").endswith(": Q b")
    column = page.locator(".vertical").bounding_box()
    assert column["height"] > 3 * column["width"]
    page.reload()
