"""Plots as Anki's reviewer draws them."""

import re

from tests.plots.reading import make_deck

INK = "(text) => getComputedStyle(text).fill"


def test_a_plot_shows_the_cards_variant_and_follows_night_mode(build_and_import, reviewer):
    plot = "points:\n  n is \\val{n}: (n, 1)"
    (card,) = build_and_import(
        make_deck(plot, "vary: {n: 1 to 5}").replace("Asked", r"Asked \val{n}")
    )
    stroke_colors = []
    for night in (False, True):
        (number,) = re.findall(r"\d", reviewer.show_front(card, night=night).text)
        assert reviewer.show_back(card, night=night).errors == []
        label = reviewer.page.locator("svg[data-plot] text", has_text="n is")
        assert label.is_visible() and label.text_content() == f"n is {number}"
        stroke_colors.append(label.evaluate(INK))
        assert stroke_colors[-1] == reviewer.page.evaluate("getComputedStyle(document.body).color")
    assert stroke_colors[0] != stroke_colors[1]
