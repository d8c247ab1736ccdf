// The filter, the two switches, and showing articles only as the reader nears them.
"use strict";
const BATCH_SIZE = 50;
const body = document.body;
const getElement = (id) => document.getElementById(id);
// Case and accents don't count.
const normalizeText = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

body.classList.add("scripted");
body.classList.toggle("nightMode", matchMedia("(prefers-color-scheme: dark)").matches);

addEventListener("DOMContentLoaded", () => {
  const articles = [...document.querySelectorAll("article")];
  let texts, matching, shownCount;

  function loadArticle(article) {
    const deferred = article.querySelector("noscript");
    if (deferred) article.innerHTML = deferred.textContent;
    for (const copy of article.querySelectorAll("[data-same-as]:not([src])")) {
      if (!getElement(copy.dataset.sameAs)) loadArticle(articles[copy.dataset.article]);
      copy.src = getElement(copy.dataset.sameAs).src;
    }
  }

  function showArticles(count) {
    for (const article of matching.slice(shownCount, shownCount + count)) {
      loadArticle(article);
      article.classList.add("shown");
      article.parentNode.classList.add("shown");
    }
    shownCount += count;
    // Observing again fires the callback if the end is still within the margin.
    endObserver.disconnect();
    if (shownCount < matching.length) endObserver.observe(getElement("end"));
  }

  const endObserver = new IntersectionObserver(
    (entries) => entries.at(-1).isIntersecting && showArticles(BATCH_SIZE),
    { rootMargin: "2000px" },
  );

  function applyFilter() {
    const words = normalizeText(getElement("search").value).split(/\s+/).filter(Boolean);
    const kind = document.querySelector("#kinds :checked").value;
    if (words.length) texts ??= articles.map((article) => normalizeText(article.dataset.text));
    matching = articles.filter(
      (article, index) =>
        article.dataset.kinds.includes(kind) && words.every((word) => texts[index].includes(word)),
    );
    for (const element of document.querySelectorAll(".shown")) element.classList.remove("shown");
    const [matchCount, total] = [matching, articles].map((list) => list.length.toLocaleString("en"));
    getElement("count").value = words.length || kind ? `${matchCount} of ${total}` : "";
    shownCount = 0;
    showArticles(BATCH_SIZE);
  }

  function addSwitch(id, name) {
    const updateButton = () => getElement(id).setAttribute("aria-pressed", body.classList.contains(name));
    getElement(id).addEventListener("click", () => {
      body.classList.toggle(name);
      updateButton();
    });
    updateButton();
  }

  addSwitch("night", "nightMode");
  addSwitch("study", "studying");
  getElement("study").addEventListener("click", () => {
    for (const card of document.querySelectorAll(".revealed")) card.classList.remove("revealed");
  });
  document.querySelector("main").addEventListener("click", (event) => {
    event.target.closest(".reveal")?.parentNode.classList.add("revealed");
  });
  document.querySelector("nav").addEventListener("input", () => {
    applyFilter();
    scrollTo(0, Math.min(scrollY, getElement("top").offsetHeight));
  });
  addEventListener("beforeprint", () => showArticles(articles.length));
  addEventListener("showarticles", (event) => showArticles(event.detail));
  applyFilter();
});
