// Names drop down as someone types. A server suggests them; a saved site searches its own index.
// Lore is only ever put into the page as text.
(() => {
  const MOST_SUGGESTIONS = 8;
  const MOST_RESULTS = 100;
  let list = null;
  let index = null;

  function element(tag, className, ...children) {
    const made = Object.assign(document.createElement(tag), { className });
    made.append(...children);
    return made;
  }

  const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").toLowerCase();

  // A page on a disk may load a script, but may not fetch.
  function loadScript(src) {
    return new Promise((resolve) => {
      const onload = () => resolve(window.loreIndex);
      document.head.append(Object.assign(document.createElement("script"), { src, onload }));
    });
  }

  function loadIndex(src) {
    index ??= (window.loreSite?.read(src).then(JSON.parse) ?? loadScript(src)).then((all) => all.map(searchable));
    return index;
  }

  function searchable(entry) {
    return { ...entry, foldedNames: entry.names.map(folded), foldedText: folded(entry.text) };
  }

  function score({ foldedNames, foldedText }, query) {
    const words = query.split(/\s+/);
    const isNamed = (word) => foldedNames.some((name) => name.includes(word));
    if (!words.every((word) => isNamed(word) || foldedText.includes(word))) return 0;
    if (foldedNames.includes(query)) return 4;
    if (foldedNames.some((name) => name.startsWith(query))) return 3;
    return 1 + words.filter(isNamed).length / words.length;
  }

  async function searchIndex(src, typed) {
    const query = folded(typed.trim());
    const scored = (await loadIndex(src)).map((entry) => ({ ...entry, score: score(entry, query) }));
    return scored.filter((entry) => entry.score).sort((a, b) => b.score - a.score);
  }

  async function suggestions(input) {
    if (!input.value.trim()) return [];
    if (input.dataset.index) return searchIndex(input.dataset.index, input.value);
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

  function result(entry, query) {
    const link = Object.assign(element("a", "", entry.name), { href: entry.href });
    const start = Math.max(entry.foldedText.indexOf(folded(query).split(/\s+/)[0]) - 60, 0);
    const gist = (start ? "…" : "") + entry.text.slice(start, start + 220) + (entry.text[start + 220] ? "…" : "");
    const parts = [element("h3", "", link), element("p", "meta", entry.about), element("p", "gist", gist)];
    return element("li", "entry", element("div", "", ...parts));
  }

  async function showResults(results, query) {
    const box = Object.assign(document.querySelector("[data-index]"), { value: query });
    const entries = query ? await searchIndex(box.dataset.index, query) : [];
    const tally = entries.length === 1 ? "1 result" : `${entries.length || "No"} results`;
    document.getElementById("tally").textContent = query ? `${tally} for “${query}”` : "Type in the box above.";
    results.append(...entries.slice(0, MOST_RESULTS).map((entry) => result(entry, query)));
  }

  window.loreEntries = loadIndex;

  const results = document.querySelector("ul#found");
  if (results) showResults(results, (new URLSearchParams(location.search).get("q") ?? "").trim());
})();
