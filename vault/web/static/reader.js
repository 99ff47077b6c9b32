// The frame around every page: theme, menu, diagrams and formulas.
"use strict";

const root = document.documentElement.dataset.root;

function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

function statusDot(status) {
  const dot = element("span", { className: "dot", title: status, hidden: status === "uncited" });
  dot.dataset.status = status;
  return dot;
}

function loadScript(address) {
  return new Promise((onload, onerror) => document.head.append(element("script", { src: root + address, onload, onerror })));
}

function poll(address, milliseconds, hear, miss = () => {}) {
  const ask = async () => {
    if (document.hidden) return;
    const reply = await fetch(root + address).catch(() => null);
    if (reply?.ok) hear(await reply.json());
    else miss();
  };
  setInterval(ask, milliseconds);
  ask();
}

function setUpFrame() {
  document.querySelector(".top .theme").addEventListener("click", () => {
    const data = document.documentElement.dataset;
    data.theme = data.theme === "dark" ? "light" : "dark";
    document.dispatchEvent(new Event("theme"));
    localStorage.setItem("groundvault-theme", data.theme);
  });
  const menu = document.querySelector(".top .menu");
  const tree = document.querySelector(".tree");
  // The views above the tree stay in sight for as long as this page does too.
  const centreTree = () => {
    const { offsetTop = 0, offsetHeight = 0 } = tree.querySelector("[aria-current]") ?? {};
    tree.scrollTop = offsetTop + 2 * offsetHeight > tree.clientHeight ? offsetTop - tree.clientHeight / 2 : 0;
  };
  const isTreeOpen = () => document.body.classList.contains("tree-open");
  // On a narrow screen the tree covers the page, and the keyboard must not wander under it.
  const showTree = (shown) => {
    menu.setAttribute("aria-expanded", document.body.classList.toggle("tree-open", shown));
    for (const covered of document.querySelectorAll("main, .about")) covered.inert = shown;
    centreTree();
    (shown ? (tree.querySelector("[aria-current]") ?? tree.querySelector("a")) : menu).focus({ preventScroll: true });
  };
  menu.addEventListener("click", () => showTree(!isTreeOpen()));
  addEventListener("keydown", (event) => event.key === "Escape" && isTreeOpen() && showTree(false));
  matchMedia("(max-width: 50rem)").addEventListener("change", () => isTreeOpen() && showTree(false));
  centreTree();
}

// What is wider than its box can be scrolled, so the keyboard has to reach it.
function offerScrolling(box) {
  if (box.scrollWidth > box.clientWidth) box.tabIndex = 0;
}

// A diagram may shrink to fit the page, but only as far as its text stays legible. Past that, it scrolls.
function fitDiagram(box, image) {
  const LEAST_SCALE = 0.75;
  image.style.width = `clamp(${image.naturalWidth * LEAST_SCALE}px, 100%, ${image.naturalWidth}px)`;
  offerScrolling(box);
}

// Mermaid runs in a sandboxed frame, and the page gets only an image, in which no script can run.
function drawDiagrams(boxes) {
  const sources = boxes.map((box) => box.querySelector("pre"));
  const frame = element("iframe", { className: "drawing", src: root + "_/static/draw.html", tabIndex: -1, ariaHidden: "true" });
  // From disk, a frame with no origin may load no file, and each file is an origin of its own anyway.
  frame.sandbox = location.protocol === "file:" ? "allow-scripts allow-same-origin" : "allow-scripts";
  const draw = () => {
    const dark = document.documentElement.dataset.theme === "dark";
    frame.contentWindow?.postMessage({ dark, codes: sources.map((source) => source.textContent) }, "*");
  };
  addEventListener("message", ({ source, data }) => {
    if (source !== frame.contentWindow || !data.svg) return;
    const src = "data:image/svg+xml," + encodeURIComponent(data.svg);
    const image = element("img", { src, alt: "Diagram: " + sources[data.number].textContent });
    image.addEventListener("load", () => fitDiagram(boxes[data.number], image));
    boxes[data.number].replaceChildren(image);
  });
  frame.addEventListener("load", draw);
  document.addEventListener("theme", draw);
  document.querySelector("iframe.drawing")?.remove();
  document.body.append(frame);
}

async function drawFormulas(formulas) {
  document.head.append(element("link", { rel: "stylesheet", href: root + "_/static/vendor/temml/temml.css" }));
  await loadScript("_/static/vendor/temml/temml.js");
  for (const formula of formulas) {
    const source = formula.textContent;
    try {
      temml.render(source, formula, { displayMode: formula.classList.contains("display"), throwOnError: true, maxSize: [20, 400] });
    } catch {
      formula.textContent = source;
    }
  }
}

function setUpPage() {
  // A browser narrows a column of sentences to one word before it lets a table scroll.
  for (const cell of document.querySelectorAll(".prose td")) cell.classList.toggle("wordy", cell.textContent.length > 40);
  // On a phone a long name has to break, but a short one is easier to read whole.
  for (const name of document.querySelectorAll(".prose td code")) name.classList.toggle("long", /\S{17}/.test(name.textContent));
  document.querySelectorAll(".prose pre, .scroller, .numbered").forEach(offerScrolling);
  for (const [selector, draw] of [[".prose .diagram:has(> pre)", drawDiagrams], [".prose .math", drawFormulas]]) {
    const found = [...document.querySelectorAll(selector)];
    if (found.length) draw(found);
  }
}

// The parts of the document as the server sent them, by which `vault serve` tells what an edit has changed.
const asSent = new Map(document.body.dataset.mode === "local" ? ["main", ".tree", ".about"].map((part) => [part, document.querySelector(part)?.innerHTML]) : []);
setUpFrame();
setUpPage();
