// In `vault serve`: shows each edit to the pages or the code, and leaves alone whatever the edit did not change.
"use strict";

(() => {
  let shown = document.body.dataset.version;
  const graphAsSent = JSON.stringify(window.graphData);

  // Each element with a name that an edit elsewhere does not change: its words, and which of those with them it is.
  function named(elements, wordsOf) {
    const seen = new Map();
    return [...elements].map((each) => {
      const words = wordsOf(each);
      seen.set(words, (seen.get(words) ?? 0) + 1);
      return [`${seen.get(words)} ${words}`, each];
    });
  }

  function replace(part, html) {
    const folds = () => named(part.querySelectorAll("details"), (details) => details.firstElementChild?.textContent);
    const stops = () => named(part.querySelectorAll("a[href], summary"), (stop) => stop.textContent);
    const before = new Map(folds());
    const [focused] = stops().find(([, stop]) => stop === document.activeElement) ?? [];
    part.innerHTML = html;
    for (const [name, details] of folds()) details.open = before.get(name)?.open ?? details.open;
    new Map(stops()).get(focused)?.focus({ preventScroll: true });
  }

  async function refresh() {
    const text = await fetch(location.href).then((reply) => reply.text(), () => null);
    if (text === null) return;
    const now = new DOMParser().parseFromString(text, "text/html");
    for (const [selector, before] of asSent) {
      const html = now.querySelector(selector)?.innerHTML;
      if (html === before) continue;
      if (html === undefined || before === undefined || (window.graphData && selector === "main")) return location.reload();
      asSent.set(selector, html);
      replace(document.querySelector(selector), html);
      if (selector === "main") setUpPage();
    }
    document.title = now.title;
    shown = document.body.dataset.version = now.body.dataset.version;
    if (window.graphData) {
      await loadScript(`_/graph-data.js?${shown}`);
      if (JSON.stringify(window.graphData) !== graphAsSent) location.reload();
    }
  }

  // A verdict that is no longer kept up must not pass for a current one.
  const notice = element("p", { className: "notice behind", role: "status", hidden: true });
  function warn(reason) {
    const words = reason ? `This page may be out of date: ${reason}` : "";
    if (words !== notice.textContent) Object.assign(notice, { textContent: words, hidden: !words });
  }

  let refreshing = null;
  function hear({ version, trouble }) {
    warn(trouble);
    if (version !== shown) refreshing ??= refresh().finally(() => (refreshing = null));
  }

  document.body.append(notice);
  poll("_/version.json", 1000, hear, () => warn("vault serve does not answer."));
})();
