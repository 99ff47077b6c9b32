// Turns the diagrams that the page posts into SVG text. One that Mermaid cannot read stays as its source.
"use strict";

let drawn = 0;

function luminance(colour) {
  const channels = colour.match(/^rgba?\((.*)\)$/)?.[1].split(",").map(Number);
  if (!channels || channels[3] < 0.5) return null;
  const [red, green, blue] = channels.map((value) => (value / 255) ** 2.2);
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}

// An author who fills a shape has one theme in mind, and in the other its text may be as pale as the fill.
function inkFilledShapes(svg) {
  document.body.append(svg);
  for (const group of svg.querySelectorAll(".node, .cluster")) {
    const shape = group.querySelector("rect, polygon, circle, ellipse, path");
    const fill = shape ? luminance(getComputedStyle(shape).fill) : null;
    for (const text of fill === null ? [] : group.querySelectorAll("text, tspan")) {
      const ink = luminance(getComputedStyle(text).fill) ?? fill;
      const contrast = (Math.max(ink, fill) + 0.05) / (Math.min(ink, fill) + 0.05);
      if (contrast < 4.5) text.style.setProperty("fill", fill > 0.18 ? "#000" : "#fff", "important");
    }
  }
  svg.remove();
}

addEventListener("message", async ({ source, data }) => {
  if (source !== parent) return;
  const theme = data.dark ? "dark" : "neutral";
  mermaid.initialize({ startOnLoad: false, securityLevel: "strict", htmlLabels: false, suppressErrorRendering: true, theme, fontFamily: "sans-serif" });
  for (const [number, code] of data.codes.entries()) {
    try {
      const holder = document.createElement("template");
      holder.innerHTML = (await mermaid.render(`diagram${drawn++}`, code)).svg;
      const svg = holder.content.firstElementChild;
      inkFilledShapes(svg);
      svg.setAttribute("width", svg.viewBox.baseVal.width);
      svg.setAttribute("height", svg.viewBox.baseVal.height);
      parent.postMessage({ number, svg: new XMLSerializer().serializeToString(svg) }, "*");
    } catch {
      continue;
    }
  }
});
