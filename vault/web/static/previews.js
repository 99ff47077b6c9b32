// In `vault serve`: shows the code that a link leads to, while the pointer rests on the link or the keyboard is at it.
"use strict";

(() => {
  const DELAY = 250;
  const GAP = 6;
  const codeRoot = new URL(root + "_/code/", location).href;
  const box = element("div", { className: "preview", id: "reader.preview", role: "tooltip", hidden: true });
  let wanted, timer;

  function codeLink(target) {
    const link = target.closest?.(".prose a[href], .about a[href]");
    return link?.href.startsWith(codeRoot) && link.pathname !== location.pathname ? link : null;
  }

  function hide() {
    clearTimeout(timer);
    wanted?.removeAttribute("aria-describedby");
    wanted = null;
    box.hidden = true;
  }

  // Below the link if there is room, and else above. It never covers the link.
  function placeAt(link) {
    const around = link.getBoundingClientRect();
    const [roomAbove, roomBelow] = [around.top - document.querySelector(".top").offsetHeight, innerHeight - around.bottom];
    box.style.maxHeight = "";
    const isBelow = roomBelow >= box.offsetHeight + 2 * GAP || roomBelow >= roomAbove;
    box.style.maxHeight = `${(isBelow ? roomBelow : roomAbove) - 2 * GAP}px`;
    box.style.top = `${scrollY + (isBelow ? around.bottom + GAP : around.top - GAP - box.offsetHeight)}px`;
    box.style.left = `${Math.max(GAP, Math.min(around.left, document.documentElement.clientWidth - box.offsetWidth - GAP))}px`;
  }

  async function show(link) {
    const address = new URL(link.href);
    address.searchParams.set("preview", "1");
    const html = await fetch(address).then((reply) => (reply.ok ? reply.text() : null), () => null);
    if (html === null || link !== wanted) return;
    box.innerHTML = html;
    box.style.left = "0";
    box.hidden = false;
    link.setAttribute("aria-describedby", box.id);
    placeAt(link);
  }

  function want(link) {
    if (link === wanted) return box.hidden || clearTimeout(timer);
    hide();
    wanted = link;
    timer = setTimeout(() => show(link), DELAY);
  }

  addEventListener("pointerover", ({ target, pointerType }) => {
    const link = pointerType === "touch" ? null : codeLink(target);
    if (link) return want(link);
    if (wanted === document.activeElement) return;
    if (box.hidden) return hide();
    clearTimeout(timer);
    if (!box.contains(target)) timer = setTimeout(hide, DELAY);
  });
  addEventListener("focusin", ({ target }) => {
    // Tab stops at every link on its way, and the top of a whole file is not worth covering the text for.
    if (codeLink(target)?.hash && target.matches(":focus-visible")) want(target);
    else if (!box.contains(target)) hide();
  });
  addEventListener("pointerdown", ({ target }) => box.contains(target) || hide());
  addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  addEventListener("pagehide", hide);
  document.body.append(box);
})();
