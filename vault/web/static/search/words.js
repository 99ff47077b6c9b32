// Text to terms, as vault/search/words.py makes them, and with its patterns.
"use strict";

(() => {
  const rules = searchData.words;
  const [WORD, QUERY_WORD, PART, IGNORED] = [rules.word, rules.queryWord, rules.part, rules.ignored].map((source) => new RegExp(source, "gv"));
  const termsOfWord = new Map();

  function bare(word) {
    const letters = [...word.normalize("NFKD").replace(IGNORED, "")].map((char) => rules.folds[char] ?? char.toLowerCase());
    return [...letters.join("").normalize("NFC")].map((char) => rules.strokes[char] ?? char).join("");
  }

  function split(word) {
    const spans = [...word.matchAll(PART)].map((part) => [part.index, part.index + part[0].length]);
    if (spans.length > 1) spans.unshift([0, word.length]);
    return spans.map(([start, end]) => ({ term: bare(word.slice(start, end)), start, end })).filter(({ term }) => term);
  }

  function wordTerms(word) {
    if (!termsOfWord.has(word)) termsOfWord.set(word, split(word).map(({ term }) => term));
    return termsOfWord.get(word);
  }

  function terms(text) {
    return (text.match(WORD) ?? []).flatMap(wordTerms);
  }

  function locatedTerms(text) {
    return [...text.matchAll(WORD)].flatMap((word) =>
      split(word[0]).map(({ term, start, end }) => ({ term, start: word.index + start, end: word.index + end })),
    );
  }

  function queryWords(text) {
    const words = [...text.matchAll(QUERY_WORD)].map(([word, , unspaced]) => ({ parts: terms(word), unspaced: Boolean(unspaced) }));
    return words.filter(({ parts }) => parts.length);
  }

  // Terms with a space before and after each, in which a phrase's needle is looked for.
  function spaced(list) {
    return ` ${list.join(" ")} `;
  }

  Object.assign((window.exportSearch ??= {}), { bare, terms, locatedTerms, queryWords, spaced });
})();
