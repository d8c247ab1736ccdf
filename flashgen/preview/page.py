"""The whole page: its controls, and an article for each note, under its deck."""

from base64 import b64encode
from collections import Counter
from collections.abc import Iterator
from hashlib import sha256
from html import escape
from itertools import chain
from pathlib import Path
from string import Template

from flashgen.core.files import open_atomic
from flashgen.core.strings import format_count
from flashgen.preview.articles import Article, build_articles
from flashgen.preview.media import MediaEmbedder
from flashgen.render.css import read_card_css
from flashgen.workspace.report import Report, Summary

# Later articles wait in `<noscript>`, which costs a browser only their text until `page.js`
# reaches them, and which a browser without scripts shows at once.
_EAGER_ARTICLE_COUNT = 50
_FILTERS = {"holds": "Holds", "wrong": "Wrong", "unchecked": "Unchecked", "problem": "Problems"}
_ASSET_DIRECTORY = Path(__file__).parent


def write_page(path: Path, report: Report) -> None:
    with open_atomic(path, durable=False) as page:
        page.writelines(render_page(report))


def render_page(report: Report, *, live_version: str | None = None) -> Iterator[bytes]:
    """Yield the page in pieces. The files of `report` must be loaded with `PREVIEW_RENDERER`.

    With a `live_version`, the page reloads itself once its server reports another version.
    """
    decks: dict[str, list[Article]] = {}
    for file in report.files:
        for article in build_articles(file):
            decks.setdefault(article.deck, []).append(article)
    template = _render_template(decks, _format_summary(report.summary), live_version)
    top, bottom = template.split("<main></main>")
    pieces = chain([top, "<main>\n"], _render_sections(decks), ["</main>", bottom])
    return (piece.encode(errors="replace") for piece in pieces)


def _format_summary(summary: Summary) -> str:
    checked_count = summary.holds + summary.wrong
    claims = format_count(checked_count + summary.unchecked, "claim")
    return f"{format_count(summary.cards, 'card')}, with {checked_count:,} of {claims} recomputed"


def _render_template(
    decks: dict[str, list[Article]], summary: str, live_version: str | None
) -> str:
    script = _read_text(_ASSET_DIRECTORY / "page.js")
    if live_version:
        script += f'const VERSION = "{live_version}";\n' + _read_text(_ASSET_DIRECTORY / "live.js")
    stylesheets = (
        read_card_css(),
        _read_text(_ASSET_DIRECTORY / "math.css"),
        _read_text(_ASSET_DIRECTORY / "page.css"),
    )
    counts = Counter(kind for deck in decks.values() for article in deck for kind in article.kinds)
    filters = (
        f'<label class="{kind}"><input type="radio" name="kind" value="{kind}">'
        f"{label} <small>{counts[kind]:,}</small></label>"
        for kind, label in _FILTERS.items()
        if counts[kind]
    )
    top_decks = list(dict.fromkeys(deck.partition("::")[0] for deck in decks if deck))
    return Template(_read_text(_ASSET_DIRECTORY / "page.html")).substitute(
        title=escape(top_decks[0] if len(top_decks) == 1 else "Cards"),
        summary=escape(summary),
        filters="".join(filters),
        css="".join(stylesheets),
        script=script,
        connect_source="'self'" if live_version else "'none'",
        script_hash=b64encode(sha256(script.encode()).digest()).decode(),
    )


def _read_text(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def _render_sections(decks: dict[str, list[Article]]) -> Iterator[str]:
    embedder = MediaEmbedder()
    index = 0
    for deck, articles in decks.items():
        name = escape(deck.replace("::", " › ") or "Mistakes outside any card")
        yield f'<section class="{"shown" * (index < _EAGER_ARTICLE_COUNT)}"><h2>{name}</h2>\n'
        for article in articles:
            html = embedder.embed_media(article.html, article.media, index)
            kinds = " ".join(article.kinds)
            attributes = f'data-kinds="{kinds}" data-text="{escape(article.text)}"'
            if index < _EAGER_ARTICLE_COUNT:
                yield f'<article class="shown" {attributes}>{html}</article>\n'
            else:
                yield f"<article {attributes}><noscript>{html}</noscript></article>\n"
            index += 1
        yield "</section>\n"
