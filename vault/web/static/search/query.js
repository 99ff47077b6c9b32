// What someone typed, as words to find. It follows vault/search/query.py, and has its patterns.
"use strict";

(() => {
  const rules = searchData.query;
  const ENDING = new RegExp(rules.ending, "v");
  const PARTICLE = new RegExp(rules.particle, "v");
  const QUOTED = new RegExp(rules.quoted, "gv");
  const QUESTION = new RegExp(rules.question, "iv");
  const ASKING_ANYWHERE = new RegExp(rules.askingAnywhere, "gv");
  const FILLER = new RegExp(`^(?:${rules.filler})$`, "v");

  // Terms in a row. With `prefix`, the last may go on.
  function phrase(terms, prefix = false) {
    return { terms, needle: prefix ? exportSearch.spaced(terms).trimEnd() : exportSearch.spaced(terms) };
  }

  function stem(term) {
    return term.replace(ENDING, "");
  }

  function forms([whole, ...parts], last) {
    const found = [phrase([whole])];
    if (last || [...whole].length > 2) found.push(phrase([stem(whole)], true));
    if (parts.length) found.push(phrase(parts, true));
    return found;
  }

  function unspacedWords(characters, partial) {
    const particle = characters.join("").match(PARTICLE);
    const start = particle ? characters.slice(0, -particle[0].length) : characters;
    if (partial && start.length > 1) return start.slice(1).map((second, at) => [phrase([start[at], second])]);
    return [particle ? [phrase(characters), phrase(start)] : [phrase(characters)]];
  }

  function parseQuery(typed, partial) {
    const text = [...typed].slice(0, rules.maxChars).join("").normalize("NFC");
    const quoted = [...text.matchAll(QUOTED)].map(([, inside]) => exportSearch.terms(inside)).filter((terms) => terms.length);
    const unquoted = text.replace(QUESTION, "$1").replace(QUOTED, " ");
    const unframed = exportSearch.queryWords(unquoted.replace(ASKING_ANYWHERE, " "));
    const found = unframed.length ? unframed : exportSearch.queryWords(unquoted);
    const words = found.flatMap(({ parts, unspaced }, at) => {
      const last = at === found.length - 1;
      if (unspaced) return unspacedWords(parts, partial);
      return last || !FILLER.test(parts[0]) ? [forms(parts, last)] : [];
    });
    const distinct = new Map([...quoted.map((terms) => [phrase(terms)]), ...words].map((word) => [JSON.stringify(word), word]));
    const terms = exportSearch.terms(text);
    return {
      words: [...distinct.values()].slice(0, rules.maxWords),
      phrase: phrase(terms.map((term, at) => (at === terms.length - 1 ? stem(term) : term)), true),
      name: exportSearch.bare(text),
      partial,
    };
  }

  Object.assign((window.exportSearch ??= {}), { parseQuery });
})();
