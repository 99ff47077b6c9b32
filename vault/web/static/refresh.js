// In `vault serve`: shows each edit to the pages or the code, and leaves alone whatever the edit did not change.
"use strict";

(() => {
  let shown = document.body.dataset.version;
  const graphAsSent = JSON.stringify(window.graphData);

  const nameOf = (details) => details.id || `${details.parentElement.closest("li, details")?.textContent.trim().slice(0, 40)} ${details.firstElementChild.textContent}`;

  function replace(part, html) {
    const wasOpen = new Map([...part.querySelectorAll("details")].map((details) => [nameOf(details), details.open]));
    const focused = part.contains(document.activeElement) ? document.activeElement : null;
    part.innerHTML = html;
    for (const details of part.querySelectorAll("details")) details.open = wasOpen.get(nameOf(details)) ?? details.open;
    const alike = focused ? [...part.querySelectorAll(focused.tagName)] : [];
    alike.find((each) => each.textContent === focused.textContent)?.focus({ preventScroll: true });
  }

  async function refresh(version) {
    if (version === shown) return;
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

  poll("_/version.json", 1000, refresh);
})();
