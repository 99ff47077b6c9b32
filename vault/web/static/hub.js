// What only a hub's pages have: a run's progress.
"use strict";

poll("_/progress.json", 3000, (frame) => {
  const notice = document.querySelector(".progress");
  notice.hidden = !frame;
  if (frame) notice.textContent = `A ${frame.mode} is ${frame.phase}: ${frame.activity}`;
});
