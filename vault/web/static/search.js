// Search as you type: from the server where there is one, and with the scripts in `search/` in an export.
"use strict";

(() => {
  const RESULTS = 12;
  const input = document.querySelector(".search input");
  const list = document.querySelector(".search .results");
  let asked = 0;
  let answered = Promise.resolve(); // settles once the list answers the query that was asked last
  let chosen = -1;
  let index;
  let cameFrom; // what had the focus before the search box

  async function buildIndex() {
    await loadScript("_/search-data.js");
    await Promise.all(["words", "query", "passages", "index"].map((name) => loadScript(`_/static/search/${name}.js`)));
    return exportSearch.buildIndex(searchData.pages);
  }

  async function find(query) {
    if (document.body.dataset.mode === "export") return (await (index ??= buildIndex())).search(query, RESULTS);
    const reply = await fetch(`${root}_/search.json?q=${encodeURIComponent(query.toWellFormed())}`);
    return reply.json();
  }

  function option(result, place) {
    const snippet = result.pieces.map(([text, match]) => (match ? element("mark", {}, text) : text));
    return element(
      "a",
      { href: root + result.href, id: `reader.result.${place}`, role: "option", tabIndex: -1 },
      element("strong", { dir: "auto" }, result.title, statusDot(result.status)),
      element("small", {}, result.path),
      element("span", { dir: "auto" }, ...snippet),
    );
  }

  function show(shown) {
    list.hidden = !shown;
    input.setAttribute("aria-expanded", shown);
  }

  function choose(place) {
    const options = list.querySelectorAll("a");
    chosen = options.length ? (place + options.length) % options.length : -1;
    options.forEach((each, at) => each.setAttribute("aria-selected", at === chosen));
    input.setAttribute("aria-activedescendant", options[chosen]?.id ?? "");
    if (options[chosen]) reveal(options[chosen]);
  }

  // `scrollIntoView` would move the page behind the list too.
  function reveal({ offsetTop, offsetHeight }) {
    list.scrollTop = Math.min(Math.max(list.scrollTop, offsetTop + offsetHeight - list.clientHeight), offsetTop);
  }

  function note(results) {
    if (!results) return "Search is not available. Reload the page.";
    if (!results.length) return "No page has these words.";
    return results[0].partial ? "No page has all of the words. These have some." : "";
  }

  async function answer(query, number) {
    const results = query ? await find(query).catch(() => null) : [];
    if (number !== asked) return;
    list.replaceChildren(element("p", { hidden: !note(results) }, note(results)), ...(results ?? []).map(option));
    show(Boolean(query));
    list.scrollTop = 0;
    choose(0);
  }

  function update() {
    answered = answer(input.value.trim(), ++asked);
  }

  async function openChosen() {
    const number = asked;
    await answered;
    if (number === asked) list.querySelectorAll("a")[chosen]?.click();
  }

  function close() {
    asked++; // an answer that is on its way must not open the list again
    show(false);
  }

  function leave() {
    close();
    input.blur();
    cameFrom?.focus({ preventScroll: true });
  }

  input.addEventListener("input", update);
  input.addEventListener("focus", ({ relatedTarget }) => {
    cameFrom = relatedTarget;
    update();
  });
  input.addEventListener("keydown", (event) => {
    const actions = {
      ArrowDown: () => choose(chosen + 1),
      ArrowUp: () => choose(chosen - 1),
      Enter: openChosen,
      Escape: leave,
    };
    if (event.key === "Tab") close();
    if (!Object.hasOwn(actions, event.key) || event.isComposing) return;
    event.preventDefault();
    actions[event.key]();
  });
  addEventListener("click", (event) => event.target !== input && close());
  addEventListener("keydown", (event) => {
    if ((event.key === "/" && !event.target.matches("input, select")) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      input.focus({ preventScroll: true });
      input.select();
    }
  });
})();
