// For `preview --watch`: reloads the page when its version changes, and restores the view.
const POLL_INTERVAL_MS = 250;
const SWITCHES = ["night", "study"];
history.scrollRestoration = "manual";
body.classList.add("live");
let restoredView, restoredScrollY;

const listShownArticles = () => [...document.querySelectorAll("article.shown")];
const getTop = (article) => article.getBoundingClientRect().top;

function capturePosition() {
  // A page that is short because of a syntax error must not replace the reader's position.
  if (restoredView && scrollY === restoredScrollY) return restoredView.position;
  const articles = listShownArticles();
  const anchors = articles.filter((it) => it.getBoundingClientRect().bottom > 0).slice(0, 5);
  return {
    scrollY,
    shownCount: articles.length,
    anchors: scrollY ? anchors.map((it) => [it.dataset.text, getTop(it)]) : [],
  };
}

function restorePosition(position) {
  scrollTo(0, position.scrollY);
  for (const [text, top] of position.anchors) {
    const offsets = listShownArticles()
      .filter((article) => article.dataset.text === text)
      .map((article) => getTop(article) - top);
    if (offsets.length) return scrollBy(0, offsets.sort((a, b) => Math.abs(a) - Math.abs(b))[0]);
  }
}

addEventListener("pagehide", () => {
  sessionStorage.view = JSON.stringify({
    search: getElement("search").value,
    kind: document.querySelector("#kinds :checked").value,
    switches: SWITCHES.map((id) => getElement(id).getAttribute("aria-pressed")),
    position: capturePosition(),
  });
});

addEventListener("DOMContentLoaded", () => {
  restoredView = JSON.parse(sessionStorage.view ?? "null");
  if (!restoredView) return;
  const { search, kind, switches, position } = restoredView;
  getElement("search").value = search;
  for (const input of document.querySelectorAll("#kinds input")) {
    if (input.value === kind) input.checked = true;
  }
  SWITCHES.forEach((id, index) => {
    if (getElement(id).getAttribute("aria-pressed") !== switches[index]) getElement(id).click();
  });
  document.querySelector("nav").dispatchEvent(new Event("input"));
  const missingCount = Math.max(position.shownCount - listShownArticles().length, 0);
  dispatchEvent(new CustomEvent("showarticles", { detail: missingCount }));
  const restore = () => {
    restorePosition(position);
    restoredScrollY = scrollY;
  };
  restore();
  addEventListener("load", restore); // images have their size only then
});

async function pollVersion() {
  try {
    const response = await fetch("/version");
    if (response.ok && (await response.text()) !== VERSION) return location.reload();
  } catch {
    // The server may be restarting.
  }
  setTimeout(pollVersion, POLL_INTERVAL_MS);
}
addEventListener("load", pollVersion);
