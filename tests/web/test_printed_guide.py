"""A kit's guide, as Chromium lays it out for A4."""

import pytest

import hexanalog as ha

pytestmark = pytest.mark.needs("chromium")
A4_BETWEEN_MARGINS = 688  # CSS pixels
POINTS_IN_A_PIXEL = 0.75

LABELS_THAT_SPILL = """() => [...document.querySelectorAll(".cell > *")].filter((label) => {
    const inner = label.getBoundingClientRect();
    const outer = label.parentNode.getBoundingClientRect();
    return inner.left < outer.left || inner.right > outer.right || inner.bottom > outer.bottom;
}).map((label) => label.textContent)"""

BROKEN_WORDS = """() => {
    const broken = [];
    for (const table of document.querySelectorAll("table")) {
        const texts = document.createTreeWalker(table, NodeFilter.SHOW_TEXT);
        while (texts.nextNode()) {
            for (const word of texts.currentNode.data.matchAll(/\\S+/g)) {
                const range = new Range();
                range.setStart(texts.currentNode, word.index);
                range.setEnd(texts.currentNode, word.index + word[0].length);
                if (new Set([...range.getClientRects()].map((box) => box.top)).size > 1) broken.push(word[0]);
            }
        }
    }
    return broken;
}"""

SMALLEST_PRINT_ON_A_BOARD = """() => Math.min(...[...document.querySelectorAll(".half")].flatMap((half) => {
    const scale = half.getBoundingClientRect().width / half.viewBox.baseVal.width;
    const picture = document.querySelector(half.firstChild.getAttribute("href"));
    return [...picture.querySelectorAll("text")].map((text) => scale * text.getAttribute("font-size"));
}))"""


@pytest.fixture(scope="module", params=[("hex:5", "nano"), ("hex:11", None)], ids=str)
def page(request, chromium, tmp_path_factory):
    game, controller = request.param
    folder = tmp_path_factory.mktemp("kit")
    ha.save_kit(ha.build(ha.position(game), controller=controller, solver="ideal"), folder)
    with chromium.new_context(viewport={"width": A4_BETWEEN_MARGINS, "height": 1000}) as context:
        page = context.new_page()
        page.emulate_media(media="print")
        page.goto((folder / "guide.html").as_uri())
        yield page


def test_the_sheet_s_labels_lie_inside_their_cells(page):
    assert page.locator(".cell").count() >= 25
    assert page.evaluate(LABELS_THAT_SPILL) == []


def test_no_word_in_a_table_is_broken(page):
    assert page.evaluate(BROKEN_WORDS) == []


def test_a_board_s_smallest_print_has_six_points(page):
    assert 6 <= page.evaluate(SMALLEST_PRINT_ON_A_BOARD) * POINTS_IN_A_PIXEL < 12
