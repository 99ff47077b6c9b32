// Search as you type: from the server where there is one, and with MiniSearch in an export.
"use strict";

(() => {
  const input = document.querySelector(".search input");
  const list = document.querySelector(".search .results");
  const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}]/gu;
  let asked = 0;
  let chosen = -1;
  let index;

  // As on the server: an identifier counts whole and in its parts, and each character of unspaced text alone.
  function tokenize(text) {
    const words = text.replace(UNSPACED, " $& ").normalize("NFKD").replace(/[\u0300-\u036f]/g, "").match(/[\p{L}\p{N}\p{M}_]+/gu) ?? [];
    return words.flatMap((word) => {
      const parts = word.split(/_|(?<=\p{Ll})(?=\p{Lu})/u).filter(Boolean);
      return parts.length > 1 ? [parts.join(""), ...parts] : parts;
    });
  }

  async function buildIndex() {
    await Promise.all([loadScript("_/static/vendor/minisearch/minisearch.js"), loadScript("_/search-data.js")]);
    const built = new MiniSearch({ fields: ["names", "text"], tokenize });
    await built.addAllAsync(window.searchData, { chunkSize: 200 });
    return built;
  }

  function pieces(text, terms) {
    const pattern = new RegExp(`(${terms.sort((a, b) => b.length - a.length).join("|")})`, "iu"); // terms are only letters and digits
    const starts = [...text.matchAll(new RegExp(pattern, "giu"))].slice(0, 50).map((match) => Math.max(match.index - 40, 0));
    const merit = (start) => terms.filter((term) => text.slice(start, start + 160).toLowerCase().includes(term)).length;
    const start = starts.sort((a, b) => merit(b) - merit(a))[0] ?? 0;
    return text.slice(start, start + 200).split(pattern).map((piece, place) => [piece, place % 2 === 1]);
  }

  async function find(query) {
    if (document.body.dataset.mode !== "export") {
      const reply = await fetch(`${root}_/search.json?q=${encodeURIComponent(query)}`);
      return reply.json();
    }
    const found = (await (index ??= buildIndex())).search(query, { prefix: true, combineWith: "AND", boost: { names: 8 } });
    return found.slice(0, 12).map(({ id, terms }) => ({ ...window.searchData[id], pieces: pieces(window.searchData[id].text, terms) }));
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
    options[chosen]?.scrollIntoView({ block: "nearest" });
  }

  async function update() {
    const number = ++asked;
    if (!input.value.trim()) return show(false);
    const results = await find(input.value).catch(() => null);
    if (number !== asked) return;
    const nothing = element("p", {}, results ? "No page has these words." : "Search is not available. Reload the page.");
    list.replaceChildren(...(results?.length ? results.map(option) : [nothing]));
    show(true);
    choose(0);
  }

  input.addEventListener("input", update);
  input.addEventListener("focus", update);
  input.addEventListener("keydown", (event) => {
    const actions = {
      ArrowDown: () => choose(chosen + 1),
      ArrowUp: () => choose(chosen - 1),
      Enter: () => list.querySelectorAll("a")[chosen]?.click(),
      Escape: () => (show(false), input.blur()),
    };
    if (event.key === "Tab") show(false);
    if (!Object.hasOwn(actions, event.key) || event.isComposing) return;
    event.preventDefault();
    actions[event.key]();
  });
  addEventListener("click", (event) => event.target !== input && show(false));
  addEventListener("keydown", (event) => {
    if ((event.key === "/" && !event.target.matches("input")) || (event.key === "k" && (event.ctrlKey || event.metaKey))) {
      event.preventDefault();
      input.select();
    }
  });
})();
