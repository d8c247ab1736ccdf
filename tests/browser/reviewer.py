"""Anki's desktop reviewer, with its own scripts and MathJax, in a page answered from disk."""

from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urlsplit

PAGE = """<!doctype html>
<meta charset="utf-8">
<link rel="stylesheet" href="/_anki/css/webview.css">
<link rel="stylesheet" href="/_anki/css/reviewer.css">
<script>function bridgeCommand() {}</script>
<script src="/_anki/js/reviewer.js"></script>
<body><div id="qa"></div>
"""
SHOW = """async ([isBack, html, classes]) => {
  document.documentElement.className = classes.includes("night") ? "night-mode" : "";
  if (isBack) _showAnswer(html, classes);
  else _showQuestion(html, "", classes);
  await new Promise((done) => _queueAction(done));
  await document.fonts.ready;

  const qa = document.getElementById("qa");
  const drawn = [...(window.MathJax?.startup.document.math ?? [])].filter(
    (item) => qa.contains(item.typesetRoot) && item.typesetRoot.checkVisibility());
  const errors = [];
  const formulas = drawn.map((item) => {
    let text = "";
    item.root.walkTree((node) => {
      if (node.kind === "merror") errors.push(node.attributes.get("data-mjx-error"));
      if (!node.isToken) return;
      text += node.getText();
      if (/\\\\[a-zA-Z%_&#]/.test(node.getText())) errors.push(node.getText());
    });
    return text.replace(/[\\u2061-\\u2064]/g, "").replaceAll("\\u00a0", " ");
  });
  const textWithout = (selector) => {
    const copy = qa.cloneNode(true);
    copy.querySelectorAll(`style, script, [hidden], ${selector}`).forEach((e) => e.remove());
    return copy.textContent.trim().replace(/\\s+/g, " ");
  };
  const prose = textWithout("mjx-container, code, .code");
  errors.push(...(prose.match(/\\\\[a-zA-Z]+|\\\\[()[\\]]|\\$\\$|\\{\\{c\\d|\\}\\}/g) ?? []));
  for (const image of qa.querySelectorAll("img")) {
    await image.decode().catch(() => errors.push(image.src));
  }
  return [textWithout("mjx-container"), formulas, errors];
}"""


class Side(NamedTuple):
    text: str  # without the formulas
    formulas: list[str]  # the characters that each one shows
    errors: list[str]  # red math, raw TeX, raw clozes and missing pictures


class Reviewer:
    def __init__(self, page, web, col):
        self.page, self.web, self.col = page, web, col
        page.route("**/*", self._handle_route)
        page.goto("http://anki.test/")

    def show_front(self, card, *, night=False):
        return self.show_html(card.question(), is_back=False, night=night, number=card.ord + 1)

    def show_back(self, card, *, night=False):
        return self.show_html(card.answer(), is_back=True, night=night, number=card.ord + 1)

    def show_html(self, html, *, is_back=False, night=False, number=1):
        html = self.col.media.escape_media_filenames(html)
        classes = f"card card{number}" + " nightMode night_mode" * night
        return Side(*self.page.evaluate(SHOW, [is_back, html, classes]))

    def _handle_route(self, route):
        path = unquote(urlsplit(route.request.url).path)
        if path == "/":
            return route.fulfill(content_type="text/html", body=PAGE)
        if path.startswith("/_anki/"):
            file = self.web / path.removeprefix("/_anki/")
        else:
            file = Path(self.col.media.dir(), path[1:])
        return route.fulfill(path=file) if file.is_file() else route.abort()
