// The place in a page that answers a query best, and the words to mark there. It follows vault/search/passages.py.
"use strict";

(() => {
  const ENOUGH_CHARS = 120;
  const WORTH = { heading: 0.5, property: -0.5, "": 0 };

  function has(terms, word) {
    return word.some(({ needle }) => terms.includes(needle));
  }

  function bestRow(page, query) {
    const names = exportSearch.spaced(page.names.flatMap(exportSearch.terms));
    const rows = query.words.every((word) => has(names, word)) ? page.rows.slice(0, page.introduction) : page.rows;
    const scores = new Map();
    for (const word of query.words) {
      const found = rows.filter((row) => has(row.terms, word));
      const rarity = 1 / Math.log2(found.length + 2);
      for (const row of found) scores.set(row, (scores.get(row) ?? 0) + 1 + rarity / 2 + (row.terms.includes(word[0].needle) ? 0.1 : 0));
    }
    const merit = (row) => scores.get(row) + (row.terms.includes(query.phrase.needle) ? 1 : 0) + WORTH[row.kind];
    const [best] = rows.filter((row) => scores.has(row)).sort((one, other) => merit(other) - merit(one));
    return best ?? page.rows[0];
  }

  function snippetFrom(page, first) {
    let snippet = first.text;
    let separator = first.kind === "heading" ? " · " : " ";
    for (const row of page.rows.slice(page.rows.indexOf(first) + 1)) {
      if ([...snippet].length >= ENOUGH_CHARS || row.section !== first.section || row.kind === "property") break;
      snippet += separator + row.text;
      separator = " ";
    }
    return snippet;
  }

  // The snippet in stretches, each with whether it is a match.
  function pieces(snippet, query) {
    const located = exportSearch.locatedTerms(snippet);
    const marked = new Array(snippet.length).fill(false);
    for (const { terms, needle } of query.words.flat()) {
      for (const at of located.keys()) {
        const run = located.slice(at, at + terms.length);
        if (exportSearch.spaced(run.map(({ term }) => term)).startsWith(needle)) marked.fill(true, run[0].start, run.at(-1).end);
      }
    }
    const starts = [...marked.keys()].filter((at) => marked[at] !== marked[at - 1]);
    return starts.map((start, number) => [snippet.slice(start, starts[number + 1]), marked[start]]);
  }

  // A result in the form that a server's search.json gives.
  function bestPassage(page, query) {
    const row = bestRow(page, query);
    return {
      title: page.title,
      path: page.path,
      href: page.href + page.sections[row?.section ?? 0],
      status: page.status,
      pieces: row ? pieces(snippetFrom(page, row), query) : [],
      partial: query.partial,
    };
  }

  Object.assign((window.exportSearch ??= {}), { bestPassage });
})();
