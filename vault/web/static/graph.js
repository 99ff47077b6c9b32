// The link graph, coloured by freshness. A large vault shows its best-linked pages, since a layout of all would crawl.
"use strict";

(() => {
  const MOST_NODES = 500;
  const LABELLED = 14;
  const box = document.querySelector(".graph");
  const filter = document.querySelector(".graph-filter");
  const pages = window.graphData.nodes.map(([title, href, status], id) => ({ id, title, href, status, near: new Set() }));
  for (const [source, target] of window.graphData.links) {
    pages[source].near.add(pages[target]);
    pages[target].near.add(pages[source]);
  }
  const asked = new URLSearchParams(location.search);
  const focus = pages.find((page) => page.href === asked.get("page"));
  const cameFrom = focus ?? pages.find((page) => new URL(root + page.href, location).href === document.referrer);
  const STATUSES = { broken: ["broken"], stale: ["broken", "stale"], drifted: ["broken", "stale"], touched: ["touched"], unknown: ["unknown"], fresh: ["fresh"], uncited: ["uncited"] };
  const radius = (page) => 3 + Math.min(Math.sqrt(page.near.size), 9) * 0.7;
  let colours, hovered, labelled, fitted;

  function readColours() {
    const style = getComputedStyle(box);
    colours = new Proxy({}, { get: (known, name) => (known[name] ??= style.getPropertyValue(`--${name}`)) });
  }

  function chosenPages() {
    const words = filter.value.trim().toLowerCase();
    if (Object.hasOwn(STATUSES, words)) return pages.filter((page) => STATUSES[words].includes(page.status)).slice(0, MOST_NODES);
    const centres = words ? pages.filter((page) => page.title.toLowerCase().includes(words)) : focus ? [focus] : [];
    // The index and the log link to everything, which would pull the graph into one star.
    const others = words || focus ? centres.flatMap((page) => [...page.near]) : pages.filter((page) => pages.length < 3 || !/^(index|log)\.html$/.test(page.href));
    return [...new Set([...centres, ...others.sort((a, b) => b.near.size - a.near.size)])].slice(0, MOST_NODES);
  }

  function show() {
    const nodes = chosenPages();
    const shown = new Set(nodes);
    const links = window.graphData.links.filter(([source, target]) => shown.has(pages[source]) && shown.has(pages[target]));
    labelled = new Set(nodes.slice(0, nodes.length <= 40 ? 40 : LABELLED)).add(cameFrom);
    fitted = false;
    graph.graphData({ nodes, links: links.map(([source, target]) => ({ source, target })) });
    document.querySelector(".graph-count").textContent = `${nodes.length.toLocaleString()} of ${pages.length.toLocaleString()} pages`;
    const rows = nodes.map((page) => element("li", {}, element("a", { href: root + page.href, ariaCurrent: page === cameFrom ? "page" : null }, page.title, statusDot(page.status))));
    document.querySelector(".graph-list ul").replaceChildren(...rows);
  }

  // The shapes of the dots in the tree, since red and orange alone are hard to tell apart.
  function outline(page, context) {
    const [{ x, y }, size] = [page, radius(page)];
    if (page.status === "broken") return context.rect(x - size, y - size, 2 * size, 2 * size);
    if (page.status !== "stale") return context.arc(x, y, size, 0, 2 * Math.PI);
    for (const [right, down] of [[1, 0], [0, 1], [-1, 0], [0, -1]]) context.lineTo(x + 1.25 * size * right, y + 1.25 * size * down);
  }

  function paint(page, context) {
    const near = page === hovered || hovered?.near.has(page);
    context.globalAlpha = hovered && !near ? 0.2 : 1;
    context.fillStyle = colours[page.status];
    context.beginPath();
    outline(page, context);
    context.fill();
    if (page === cameFrom) {
      Object.assign(context, { strokeStyle: colours.text, lineWidth: 2 });
      context.beginPath();
      context.arc(page.x, page.y, radius(page) + 3, 0, 2 * Math.PI);
      context.stroke();
    }
    context.globalAlpha = 1;
  }

  // After the nodes, so that none covers a label. A label that would overlap another is left out.
  function paintLabels(context, scale) {
    const taken = [];
    Object.assign(context, { font: `${12 / scale}px system-ui, sans-serif`, textAlign: "center", textBaseline: "top", lineJoin: "round" });
    Object.assign(context, { fillStyle: colours.text, strokeStyle: colours.paper, lineWidth: 3 / scale });
    const { nodes } = graph.graphData();
    const first = hovered ? [hovered] : nodes.filter((page) => page === cameFrom);
    for (const page of [...first, ...nodes.filter((other) => !hovered || hovered.near.has(other))]) {
      if (!hovered && !labelled.has(page) && scale < 1.6) continue;
      const text = page.title.length > 36 ? page.title.slice(0, 35) + "…" : page.title;
      const [y, half] = [page.y + radius(page) + 2 / scale, context.measureText(text).width / 2];
      if (taken.some((other) => Math.abs(other.x - page.x) < other.half + half && Math.abs(other.y - y) < 14 / scale)) continue;
      taken.push({ x: page.x, y, half });
      context.strokeText(text, page.x, y);
      context.fillText(text, page.x, y);
    }
  }

  function fit() {
    graph.zoomToFit(0, 50);
    if (graph.zoom() > 3) graph.zoom(3);
  }

  readColours();
  const graph = new ForceGraph(box)
    .nodeLabel(() => "") // its tooltips take HTML
    .nodeVal((page) => (radius(page) / 4) ** 2)
    .nodeCanvasObject(paint)
    .onRenderFramePost(paintLabels)
    .linkColor((link) => (link.source === hovered || link.target === hovered ? colours.accent : colours.line))
    .warmupTicks(40)
    .cooldownTicks(60)
    .onEngineTick(() => fitted || fit())
    .onEngineStop(() => (fitted = box.dataset.settled = true))
    .onNodeHover((page) => (hovered = page))
    .onNodeClick((page) => (location.href = root + page.href));
  graph.d3Force("charge").strength(-110).distanceMax(350);
  graph.d3Force("link").distance(45);
  for (const action of ["pointerdown", "wheel"]) box.addEventListener(action, () => (fitted = true), { capture: true, passive: true });
  box.addEventListener("pointermove", () => graph.nodeCanvasObject(paint));
  new ResizeObserver(() => graph.width(box.clientWidth).height(box.clientHeight)).observe(box);
  document.addEventListener("theme", () => (readColours(), graph.nodeCanvasObject(paint)));
  let typing;
  // The filter is kept in the address, so that it holds after Back and can be passed on.
  filter.value = asked.get("filter") ?? "";
  filter.addEventListener("input", () => {
    clearTimeout(typing);
    typing = setTimeout(() => {
      if (filter.value) asked.set("filter", filter.value);
      else asked.delete("filter");
      history.replaceState(null, "", asked.size ? `?${asked}` : location.pathname);
      show();
    }, 200);
  });
  box.graph = graph;
  show();
})();
