// Names drop down as someone types. A server suggests them; a saved site searches its own index.
// Lore is only ever put into the page as text.
(() => {
  const MOST_SUGGESTIONS = 8;
  let list = null;

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  async function suggestions(input) {
    if (!input.value.trim()) return [];
    if (input.dataset.index) return loreSearch([input.dataset.index], input.value);
    const url = new URL(input.dataset.suggest, location);
    url.searchParams.set("q", input.value);
    const response = await fetch(url).catch(() => null);
    return response?.ok ? response.json() : [];
  }

  function close() {
    list?.input.setAttribute("aria-expanded", "false");
    list?.input.removeAttribute("aria-activedescendant");
    list?.remove();
    list = null;
  }

  function choose(input, entry) {
    close();
    if (!("fills" in input.dataset)) return location.assign(entry.href);
    input.value = input.dataset.fills === "name" ? entry.name : entry.id;
    if (input.dataset.fills === "submit") input.form.requestSubmit();
  }

  function open(input, entries) {
    const options = entries.slice(0, MOST_SUGGESTIONS).map((entry, place) => {
      const option = element("li", "", entry.name, element("span", "meta", entry.about));
      option.onmousedown = (event) => event.preventDefault(); // The box keeps the focus.
      option.onclick = (event) => {
        event.preventDefault();
        choose(input, entry);
      };
      return Object.assign(option, { id: `suggestion-${place}`, role: "option" });
    });
    list = Object.assign(element("ul", "suggestions", ...options), { id: "suggestions", role: "listbox", input });
    input.after(list);
    Object.assign(input, { role: "combobox", ariaExpanded: "true" }).setAttribute("aria-controls", list.id);
  }

  function move(step) {
    const options = [...list.children];
    const place = options.findIndex((option) => option.ariaSelected === "true");
    const next = options.at(place < 0 && step < 0 ? -1 : (place + step) % options.length);
    for (const option of options) option.ariaSelected = String(option === next);
    list.input.setAttribute("aria-activedescendant", next.id);
  }

  document.addEventListener("input", async ({ target: input }) => {
    if (!input.matches("[data-suggest], [data-index]")) return;
    const typed = input.value;
    await new Promise((resolve) => setTimeout(resolve, 90));
    if (input.value !== typed) return;
    const entries = await suggestions(input);
    if (input.value !== typed) return;
    close();
    if (entries.length && document.activeElement === input) open(input, entries);
  });

  document.addEventListener("focusout", close);

  document.addEventListener("keydown", (event) => {
    const selected = list?.querySelector("[aria-selected=true]");
    const box = document.querySelector(".search [name=q]");
    if (event.key === "/" && box && !event.target.matches("input:not([type=range]), textarea, select")) box.select();
    else if (list && event.key === "ArrowDown") move(1);
    else if (list && event.key === "ArrowUp") move(-1);
    else if (list && event.key === "Escape") close();
    else if (selected && event.key === "Enter") selected.click();
    else return;
    event.preventDefault();
  });
})();
