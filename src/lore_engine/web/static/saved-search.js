// The search of a saved site, in the indexes that export/site/search.py wrote. Lore is only ever put into the page as text.
(() => {
  const MOST_RESULTS = 100;
  const LEAD = 60;
  const GIST = 220;
  const SPACED = /^[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}]/u;
  const indexes = new Map();

  const folded = (text) => text.normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize().replace(/[‘’]/g, "'").toLowerCase();
  const searchable = (entry) => ({ ...entry, foldedNames: entry.names.map(folded), foldedText: folded(entry.text) });

  // A page on a disk may load a script, but may not fetch.
  function loadScript(src) {
    return new Promise((resolve) => {
      const onload = () => resolve(window.loreIndex);
      document.head.append(Object.assign(document.createElement("script"), { src, onload }));
    });
  }

  function entries(src) {
    if (!indexes.has(src)) {
      const loaded = window.loreSite?.read(src).then(JSON.parse) ?? loadScript(src);
      indexes.set(src, loaded.then((all) => all.map(searchable)));
    }
    return indexes.get(src);
  }

  // In a text, a word is found only at the start of another, or `Ann` would be in every `cannot`.
  function patternOf(words) {
    const start = SPACED.test(words[0]) ? "(?<![\\p{L}\\p{N}])" : "";
    return new RegExp(start + words.map((word) => word.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("\\s+"), "u");
  }

  function queryOf(typed) {
    const whole = folded(typed).replace(/["“”]/g, " ").trim();
    const phrase = patternOf(whole.split(/\s+/));
    const words = whole.split(/\s+/).sort((a, b) => b.length - a.length);
    return { whole, words, phrase, patterns: words.map((word) => patternOf([word])) };
  }

  function score({ foldedNames, foldedText }, { whole, words, phrase, patterns }) {
    const isNamed = (word) => foldedNames.some((name) => name.includes(word));
    if (!whole || !words.every((word, place) => isNamed(word) || patterns[place].test(foldedText))) return 0;
    if (foldedNames.includes(whole)) return 5;
    if (foldedNames.some((name) => name.startsWith(whole))) return 4;
    return 1 + (2 * words.filter(isNamed).length) / words.length + 0.9 * phrase.test(foldedText);
  }

  async function search(sources, typed) {
    const query = queryOf(typed);
    const all = (await Promise.all(sources.map(entries))).flat();
    const scored = all.map((entry) => ({ ...entry, score: score(entry, query) }));
    return scored.filter((entry) => entry.score).sort((a, b) => b.score - a.score);
  }

  const made = (tag, properties, ...children) => {
    const element = Object.assign(document.createElement(tag), properties);
    element.append(...children);
    return element;
  };

  // The words around the whole query, or else its longest word, which is marked.
  function gist({ text, foldedText }, { phrase, patterns }) {
    const found = [phrase, ...patterns].map((pattern) => pattern.exec(foldedText)).find(Boolean);
    const [from, to] = found ? [found.index, found.index + found[0].length] : [0, 0];
    const lead = text.slice(Math.max(from - LEAD, 0), from);
    const rest = text.slice(to, to + GIST - lead.length);
    return [
      from > LEAD ? `…${lead.replace(/^\S*\s/, "")}` : lead,
      found ? made("mark", {}, text.slice(from, to)) : "",
      to + rest.length < text.length ? `${rest.replace(/\s\S*$/, "")}…` : rest,
    ];
  }

  function result(entry, query) {
    const heading = made("h3", {}, made("a", { href: entry.href }, entry.name));
    const lines = [made("p", { className: "meta" }, entry.about), made("p", { className: "gist" }, ...gist(entry, query))];
    return made("li", { className: "entry" }, made("div", {}, heading, ...lines));
  }

  async function showResults(results, typed) {
    const box = Object.assign(document.querySelector("[data-index]"), { value: typed });
    const found = typed ? await search([box.dataset.index, results.dataset.scenes].filter(Boolean), typed) : [];
    const tally = found.length === 1 ? "1 result" : `${found.length || "No"} results`;
    const cut = found.length > MOST_RESULTS ? `. These are the best ${MOST_RESULTS}; add a word to narrow them` : "";
    document.getElementById("tally").textContent = typed ? `${tally} for “${typed}”${cut}` : "Type in the box above.";
    results.append(...found.slice(0, MOST_RESULTS).map((entry) => result(entry, queryOf(typed))));
  }

  Object.assign(window, { loreEntries: entries, loreSearch: search });

  const results = document.querySelector("ul#found");
  if (results) showResults(results, (new URLSearchParams(location.search).get("q") ?? "").trim());
})();
