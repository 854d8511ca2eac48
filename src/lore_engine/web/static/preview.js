// A card about an entity, shown while a link to it is under the pointer or has the keyboard's focus.
// A server renders it; a saved site takes it from the index that it searches.
(() => {
  const DELAY = 350;
  const GRACE = 200; // Time for the pointer to cross from the link to the card.
  const MARGIN = 8;
  const LINKS = "main a:is([href^='/entity/'], [href^='entity-'], [href^='?page=entity-']):not(.tabs a, .tree a, .heading a)";
  const card = Object.assign(document.createElement("div"), { id: "preview", className: "preview", role: "tooltip" });
  let owner = null;
  let timer = null;

  async function served(href) {
    const response = await fetch(href.replace("/entity/", "/preview/"));
    return response.ok ? new DOMParser().parseFromString(await response.text(), "text/html").body.children : [];
  }

  async function saved(href, index) {
    const entry = (await window.loreEntries(index)).find((one) => one.href === href);
    const made = (tag, className, textContent) => Object.assign(document.createElement(tag), { className, textContent });
    return entry ? [made("h3", "", entry.name), made("p", "meta", entry.about), made("p", "gist", entry.text.slice(0, 400))] : [];
  }

  async function show(link) {
    const href = link.getAttribute("href").split("#")[0];
    const index = document.querySelector("[data-index]")?.dataset.index;
    const parts = await (index ? saved(href, index) : served(href)).catch(() => []);
    if (link !== owner || !parts.length) return;
    card.replaceChildren(...parts);
    document.body.append(card);
    link.setAttribute("aria-describedby", card.id);
    const { left, top, bottom } = link.getClientRects()[0] ?? link.getBoundingClientRect();
    const fitsBelow = bottom + card.offsetHeight + 2 * MARGIN < innerHeight || top < card.offsetHeight;
    const room = document.documentElement.clientWidth - card.offsetWidth - MARGIN;
    card.style.left = `${scrollX + Math.max(Math.min(left, room), MARGIN)}px`;
    card.style.top = `${scrollY + (fitsBelow ? bottom + MARGIN : top - MARGIN - card.offsetHeight)}px`;
  }

  function hide() {
    clearTimeout(timer);
    owner?.removeAttribute("aria-describedby");
    owner = null;
    card.remove();
  }

  function attend(target) {
    const link = target.closest?.(LINKS);
    if (card.contains(target) || (link && link === owner)) return card.isConnected && clearTimeout(timer);
    if (!link) {
      clearTimeout(timer);
      return card.isConnected ? (timer = setTimeout(hide, GRACE)) : hide();
    }
    hide();
    owner = link;
    timer = setTimeout(show, DELAY, link);
  }

  document.addEventListener("pointerover", (event) => event.pointerType !== "touch" && attend(event.target));
  document.addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && attend(target));
  document.addEventListener("focusout", hide);
  document.addEventListener("keydown", ({ key }) => key === "Escape" && hide());
  document.addEventListener("renewed", hide);
})();
