// Turns the diagrams that the page posts into SVG text. One that Mermaid cannot read stays as its source.
"use strict";

let drawn = 0;

addEventListener("message", async ({ source, data }) => {
  if (source !== parent) return;
  const theme = data.dark ? "dark" : "neutral";
  mermaid.initialize({ startOnLoad: false, securityLevel: "strict", htmlLabels: false, suppressErrorRendering: true, theme, fontFamily: "sans-serif" });
  for (const [number, code] of data.codes.entries()) {
    try {
      const holder = document.createElement("template");
      holder.innerHTML = (await mermaid.render(`diagram${drawn++}`, code)).svg;
      const svg = holder.content.firstElementChild;
      svg.setAttribute("width", svg.viewBox.baseVal.width);
      svg.setAttribute("height", svg.viewBox.baseVal.height);
      parent.postMessage({ number, svg: new XMLSerializer().serializeToString(svg) }, "*");
    } catch {
      continue;
    }
  }
});
