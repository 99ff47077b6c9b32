// Finds and ranks an export's pages as vault/search/tables.py has SQLite do it, with the same BM25.
"use strict";

(() => {
  const WEIGHTS = { names: 12, headings: 4, folder: 2, body: 1 };
  const ANYWHERE = Object.keys(WEIGHTS);
  const K1 = 1.2;
  const B = 0.75;
  const BUSY_MILLISECONDS = 50; // after which building gives way to the reader's typing

  function indexed(page) {
    const rows = page.rows.map(([text, kind, section]) => ({ text, kind, section, terms: exportSearch.terms(text) }));
    const columns = {
      names: [...new Set(page.names.map((name) => exportSearch.terms(name).join(" ")))].flatMap((name) => name.split(" ")).filter(Boolean),
      headings: rows.filter((row) => row.kind === "heading").flatMap((row) => row.terms),
      folder: exportSearch.terms(page.path.slice(0, page.path.lastIndexOf("/") + 1)),
      body: rows.flatMap((row) => row.terms),
    };
    return {
      ...page,
      rows: rows.map((row) => ({ ...row, terms: exportSearch.spaced(row.terms) })),
      bareNames: exportSearch.spaced(page.names.map(exportSearch.bare)),
      columns: Object.fromEntries(ANYWHERE.map((name) => [name, exportSearch.spaced(columns[name])])),
      length: ANYWHERE.reduce((sum, name) => sum + columns[name].length, 0),
    };
  }

  function occurrences(text, needle) {
    let count = 0;
    for (let at = text.indexOf(needle); at >= 0; at = text.indexOf(needle, at + 1)) count++;
    return count;
  }

  class Index {
    constructor(pages) {
      this.pages = pages;
      this.meanLength = pages.reduce((sum, page) => sum + page.length, 0) / pages.length;
    }

    // If no page has all of the words, some of them will do.
    search(text, limit) {
      const found = this.#find(exportSearch.parseQuery(text, false), limit);
      const partial = exportSearch.parseQuery(text, true);
      return found.length || partial.words.length < 2 ? found : this.#find(partial, limit);
    }

    // Pages with the words in a name, then those with them in a heading, then the rest.
    #find(query, limit) {
      if (!query.words.length) return [];
      const words = query.words.map((word) => word.map((form) => this.#scores(form, ANYWHERE)));
      const named = query.words.map((word) => word.map((form) => this.#scores(form, ["names"])));
      const phrase = query.phrase.terms.length > 1 ? this.#scores(query.phrase, ANYWHERE) : new Map();
      const has = (page, word) => word.some((form) => form.has(page));
      const hasAll = (page, wanted) => wanted.every((word) => has(page, word));
      const matching = this.pages.filter((page) => (query.partial ? words.some((word) => has(page, word)) : hasAll(page, words)));
      const found = new Set();
      for (const tier of [named, [[this.#scores(query.phrase, ["headings"])]], []]) {
        const ranked = matching.filter((page) => hasAll(page, tier)).map((page) => {
          const bonus = phrase.has(page) && hasAll(page, words) ? [[phrase], ...words] : [];
          const score = [...tier, ...words, ...bonus].flat().reduce((sum, form) => sum + (form.get(page) ?? 0), 0);
          return { page, score, isNamed: page.bareNames.includes(` ${query.name} `) };
        });
        ranked.sort((one, other) => other.isNamed - one.isNamed || other.score - one.score);
        for (const { page } of ranked.slice(0, limit)) found.add(page);
      }
      return [...found].slice(0, limit).map((page) => exportSearch.bestPassage(page, query));
    }

    // What a phrase adds to the score of each page that has it in these columns.
    #scores({ needle }, columns) {
      const frequency = (page) => columns.reduce((sum, name) => sum + WEIGHTS[name] * occurrences(page.columns[name], needle), 0);
      const hits = this.pages.map((page) => [page, frequency(page)]).filter(([, count]) => count);
      const rarity = Math.max(Math.log((this.pages.length - hits.length + 0.5) / (hits.length + 0.5)), 1e-6);
      const score = (page, count) => rarity * ((count * (K1 + 1)) / (count + K1 * (1 - B + (B * page.length) / this.meanLength)));
      return new Map(hits.map(([page, count]) => [page, score(page, count)]));
    }
  }

  async function buildIndex(pages) {
    const done = [];
    let busySince = performance.now();
    for (const page of pages) {
      done.push(indexed(page));
      if (performance.now() - busySince > BUSY_MILLISECONDS) {
        await new Promise((resume) => setTimeout(resume));
        busySince = performance.now();
      }
    }
    return new Index(done);
  }

  Object.assign((window.exportSearch ??= {}), { buildIndex });
})();
