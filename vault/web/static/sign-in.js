// A server never sees a link's #section, so the form has to carry it.
"use strict";

document.querySelector("form:has([name=next])").addEventListener("submit", ({ target }) => {
  const wanted = target.elements.next;
  if (wanted.value && location.hash) wanted.value = wanted.value.split("#")[0] + location.hash;
});
