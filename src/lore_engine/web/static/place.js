// Shows the page that the URL names, as it is at the visitor's place, and lets them move that place.
// The place is in no URL, so a link from someone who has read further spoils nothing.
(() => {
  const { load, text, show } = loreSite;
  const ITEM = `lore-place ${new URL(".", location).pathname}`;
  const KEY = /^[0-9a-f]+$/;
  const FAILURE = "<title>Not loaded</title><p>This page could not be loaded. Try again in a moment.</p>";
  const FRESH_FOR = 5 * 60 * 1000;
  const ONWARD = "onward"; // It stands for the first scene at a place, whose name only that place has.
  const place = remembered();
  let wanted = new URLSearchParams(location.search).get("page") ?? "index";
  let table = null;

  // Where a browser refuses storage, the tab's name keeps the place until the tab is closed.
  function remembered() {
    try {
      return localStorage.getItem(ITEM) ?? fromTab();
    } catch {
      return fromTab();
    }
  }

  function fromTab() {
    return window.name.startsWith(`${ITEM} `) ? window.name.slice(ITEM.length + 1) : "";
  }

  function remember(key) {
    try {
      localStorage.setItem(ITEM, key);
    } catch {
      window.name = `${ITEM} ${key}`;
    }
  }

  // These files keep their names when the author publishes again, so a browser may cache them only briefly.
  const loadPlace = (name) => load(`places/${name}.js?${Math.floor(Date.now() / FRESH_FOR)}`);

  async function page() {
    // A chapter that the author has since withdrawn is asked for again.
    table = KEY.test(place) ? await loadPlace(place).catch(() => null) : null;
    if (!table) return loadPlace("all");
    if (wanted === ONWARD) history.replaceState(null, "", `?page=${(wanted = table.opening)}`);
    return text(Object.hasOwn(table.pages, wanted) ? table.pages[wanted] : table.missing, table.bundles);
  }

  // The form names chapters by number. Those that the visitor has read get their titles.
  async function form() {
    const welcome = new DOMParser().parseFromString(await loadPlace("all"), "text/html");
    const select = Object.assign(welcome.querySelector("select"), { value: place });
    const options = new Map([...select.options].map((option) => [option.value, option]));
    for (const [key, unit, group] of table.read.filter(([key]) => options.has(key))) {
      options.get(key).text = unit;
      if (group) options.get(key).closest("optgroup")?.setAttribute("label", group);
    }
    return select.form;
  }

  // Books follow each other, but a campaign leads to no other.
  function nextIn({ options, selectedIndex }) {
    const next = options[selectedIndex + 1];
    if (!next || next.dataset.course !== options[selectedIndex]?.dataset.course) return null;
    const group = next.parentNode === options[selectedIndex].parentNode ? "" : `${next.parentNode.label}, `;
    return { key: next.value, label: group + (group ? next.text.toLowerCase() : next.text) };
  }

  async function fill(sheet) {
    const filled = await form();
    const next = nextIn(filled.elements.place);
    const button = filled.querySelector("[data-place-next]");
    if (next) Object.assign(button, { textContent: `Next: ${next.label}`, hidden: false, onclick: () => move(next.key) });
    sheet.replaceChildren(filled);
  }

  async function offerToReadOn(link) {
    const next = nextIn((await form()).elements.place);
    if (!next) return;
    link.append(next.label);
    link.hidden = false;
    link.onclick = (event) => {
      event.preventDefault();
      remember(next.key);
      location.assign(`?page=${ONWARD}`);
    };
  }

  function move(key) {
    remember(key);
    location.reload();
  }

  document.addEventListener("DOMContentLoaded", () => {
    const menu = document.querySelector("[data-place-menu]");
    if (!menu) return;
    menu.querySelector("summary b").textContent = table.label;
    menu.addEventListener("toggle", () => menu.open && fill(menu.querySelector(".sheet")));
    document.querySelectorAll("[data-read-on]").forEach(offerToReadOn);
  });

  document.addEventListener("submit", (event) => {
    if (!event.target.matches("[data-place-form]")) return;
    event.preventDefault();
    move(event.target.elements.place.value);
  });

  // A form's fields replace the query of its action, which names the page.
  document.addEventListener("formdata", ({ target, formData }) => {
    formData.set("page", new URL(target.action).searchParams.get("page") ?? wanted);
  });

  // Another tab, or the Back button, may hold a page from a place that the visitor has left.
  for (const change of ["storage", "pageshow"]) {
    addEventListener(change, () => remembered() !== place && location.reload());
  }

  loreSite.read = (name) => text(table.indexes[name], table.bundles);
  page().catch(() => FAILURE).then(show);
})();
