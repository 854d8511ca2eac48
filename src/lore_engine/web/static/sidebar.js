// The outline marks the section that is being read, and the tree fetches each folder as it is opened.
(() => {
  const wide = matchMedia("(min-width: 75rem)");
  const opened = new Set(); // The folders that the reader has opened, which outlast a refresh.

  async function grow(link) {
    link.removeAttribute("data-branch");
    const response = await fetch(link.href).catch(() => null);
    if (!response?.ok) return;
    const branch = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("main .tree");
    link.replaceWith(branch);
    for (const folder of branch.querySelectorAll("details")) folder.open ||= opened.has(folder.dataset.path);
    const [current, panel] = [branch.querySelector("[aria-current]"), branch.closest(".panel > nav")];
    if (current && panel) panel.scrollTop = current.offsetTop - panel.clientHeight / 2;
  }

  function markSection() {
    const links = [...document.querySelectorAll(".outline a")];
    const isPassed = (link) => document.getElementById(link.getAttribute("href").slice(1))?.getBoundingClientRect().top < 140;
    const current = links.findLast(isPassed);
    for (const link of links) link.ariaCurrent = link === current ? "location" : null;
  }

  function arrange() {
    for (const panel of document.querySelectorAll(".sidebar > .panel")) panel.open ||= wide.matches;
    markSection();
  }

  // A link may lead to a heading in a callout that is folded.
  function unfold() {
    let part = document.querySelector(":target");
    while ((part = part?.closest("details.callout:not([open])"))) part.open = true;
  }

  document.addEventListener("toggle", ({ target }) => {
    if (target.dataset.path) opened[target.open ? "add" : "delete"](target.dataset.path);
    const link = target.open && target.querySelector(":scope > [data-branch], :scope > nav > [data-branch]");
    if (link) grow(link);
  }, true);
  document.addEventListener("renewed", arrange);
  wide.addEventListener("change", arrange);
  addEventListener("scroll", markSection, { passive: true });
  addEventListener("hashchange", unfold);
  arrange();
  unfold();
})();
