"""The page holds still in any font. The fonts come with matplotlib, so the machine's own don't matter."""

import base64
from pathlib import Path

import matplotlib
import pytest
from playwright.sync_api import expect

from helpers.browser import click

pytestmark = pytest.mark.needs("ngspice", "chromium")

FONTS = {
    "ordinary": ("DejaVuSans.ttf", ""),
    # With the line height of Noto Sans Mono.
    "tall": ("DejaVuSansMono.ttf", "ascent-override: 107%; descent-override: 29%"),
    "wide": ("DejaVuSansMono.ttf", "size-adjust: 125%; ascent-override: 130%; descent-override: 40%"),
    "narrow": ("STIXGeneral.ttf", "size-adjust: 85%; ascent-override: 70%; descent-override: 20%"),
}
SCREENS = [(360, 740), (915, 412), (1280, 720)]


def use_font(page, name):
    file, metrics = FONTS[name]
    data = base64.b64encode(Path(matplotlib.get_data_path(), "fonts/ttf", file).read_bytes()).decode()
    face = f"@font-face {{ font-family: {name}; src: url(data:font/ttf;base64,{data}); {metrics} }}"
    page.add_style_tag(content=f"{face} * {{ font-family: {name} !important }}")
    assert page.evaluate("name => document.fonts.load(`1em ${name}`).then(faces => faces.length)", name) == 1


def frames(page):
    """Where the board and its paper lie, however far the page is scrolled."""
    return page.evaluate("""() => ["paper", "board"].map((id) => {
        const box = document.getElementById(id).getBoundingClientRect();
        return [box.x + scrollX, box.y + scrollY, box.width, box.height].map(Math.round);
    })""")


@pytest.mark.parametrize("font", ["tall", "wide", "narrow"])
@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_the_board_holds_still_under_the_probe_and_through_a_move(visit, font, width, height):
    page = visit("birdcage:3", viewport={"width": width, "height": height}, bypass_csp=True)
    use_font(page, font)
    before = frames(page)

    page.press("#board", "ArrowRight")
    expect(page.locator("#probe")).to_contain_text("R_a1")
    assert frames(page) == before

    page.locator("#probe").evaluate("probe => probe.textContent = 'a node with a long name '.repeat(9)")
    assert frames(page) == before

    click(page, "c3")
    expect(page.locator("#count")).to_have_text("2 of 2")
    assert frames(page) == before


@pytest.mark.parametrize(("width", "height"), SCREENS)
def test_the_headline_shows_all_its_words(visit, width, height):
    page = visit("hex:7 d4 c5", viewport={"width": width, "height": height}, bypass_csp=True)
    use_font(page, "ordinary")
    page.click("#machine")
    expect(page.locator("#answer")).to_contain_text("The machine played")
    answer = page.locator("#answer").bounding_box()
    headline = page.locator("#headline").bounding_box()
    assert answer["y"] + answer["height"] <= headline["y"] + headline["height"] + 1
