// What only a hub's pages have: news of a run and of a newer revision.
"use strict";

(() => {
  // A page that comes back from the browser's memory has not asked whether its reader is still signed in.
  if (document.querySelector(".sign-out")) {
    addEventListener("pagehide", ({ persisted }) => (document.body.hidden = persisted));
    addEventListener("pageshow", ({ persisted }) => persisted && location.reload());
  }

  const progress = document.querySelector(".notice.progress");
  const published = document.querySelector(".notice.published");
  if (!published) return; // an old revision

  published.querySelector("a").addEventListener("click", (event) => {
    event.preventDefault();
    location.reload();
  });
  poll("_/news.json", 3000, ({ notice, revision }) => {
    progress.hidden = !notice;
    if (notice && notice !== progress.textContent) progress.textContent = notice;
    published.hidden = revision <= Number(published.dataset.revision);
    if (!published.hidden && published.dataset.pages === "0") location.reload(); // nobody loses their place in no page
  });
})();
