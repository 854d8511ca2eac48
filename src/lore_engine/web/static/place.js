// Shows the page that the URL names, as it is at the visitor's place, and lets them move that place.
// The place is in no URL, so a link from someone who has read further spoils nothing.
(() => {
  const { load, text, show } = loreSite;
  const ITEM = `lore-place ${new URL(".", location).pathname}`;
  const KEY = /^[0-9a-f]+$/;
  const FAILURE = "<title>Not loaded</title><p>This page could not be loaded. Try again in a moment.</p>";
  const wanted = new URLSearchParams(location.search).get("page") ?? "index";
  const place = remembered();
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

  async function page() {
    // A chapter that the author has since withdrawn is asked for again.
    table = KEY.test(place) ? await load(`places/${place}`).catch(() => null) : null;
    if (!table) return load("places/all");
    return text(Object.hasOwn(table.pages, wanted) ? table.pages[wanted] : table.missing, table.bundles);
  }

  // The form names chapters by number. Those that the visitor has read get their titles.
  function withTitles(form) {
    const select = Object.assign(form.elements.place, { value: place });
    const options = new Map([...select.options].map((option) => [option.value, option]));
    for (const [key, unit, group] of table.read.filter(([key]) => options.has(key))) {
      options.get(key).text = unit;
      if (group) options.get(key).closest("optgroup")?.setAttribute("label", group);
    }
    const next = select.options[select.selectedIndex + 1];
    if (next && next.dataset.course === options.get(place)?.dataset.course) {
      const textContent = `On to ${next.text.toLowerCase()}`;
      Object.assign(form.querySelector("[data-place-next]"), { textContent, value: next.value, hidden: false });
    }
    return form;
  }

  async function fill(sheet) {
    const welcome = new DOMParser().parseFromString(await load("places/all"), "text/html");
    sheet.replaceChildren(withTitles(welcome.querySelector("[data-place-form]")));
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
  });

  document.addEventListener("click", ({ target }) => target.matches("[data-place-next]") && move(target.value));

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
