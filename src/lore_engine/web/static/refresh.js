// An open page asks for itself again, and swaps in the parts that have changed. It is sent only what its viewer
// may see, and nothing tells it when to ask, so a change to a secret cannot be noticed.
// This runs before any script that alters the page, to see the page as it was sent.
(() => {
  const PAUSE = 2000;
  const WORK_PER_WAIT = 20; // A slow page is asked for less often.
  const PARTS = "#clock, [data-renewed]:not(#clock *)";
  const FIELDS = "input:not([type=hidden], [type=range]), textarea, select";
  const CONTROLS = `a[href], button, summary, [tabindex], [type=range], ${FIELDS}`;
  // What is being typed there is checked against the world as it was shown.
  if (document.querySelector("[data-resent], main .editing")) return;
  let sent = partsOf(document);
  let isPressed = false;
  let isSwapping = false;

  // An image's link is signed afresh each time, which is no change.
  function partsOf(page) {
    const unsigned = (part) => part.outerHTML.replace(/\?expires=\d+&amp;signature=\w+/g, "");
    return new Map([...page.querySelectorAll(PARTS)].map((part) => [part.id, unsigned(part)]));
  }

  // Names each element by what it says and by what its form acts on, so that it is found again if it has moved.
  function byKey(part, selector) {
    const found = new Map();
    for (const one of part.querySelectorAll(selector)) {
      const form = one.form ?? one.querySelector("form");
      const fixed = [...(form?.querySelectorAll("[type=hidden]") ?? [])].map((field) => field.value);
      const words = one.matches(FIELDS) ? one.name : (one.querySelector("summary") ?? one).textContent;
      let key = [one.tagName, one.id, words, ...fixed].join("\n");
      while (found.has(key)) key += "+";
      found.set(key, one);
    }
    return found;
  }

  function pairs(part, fresh, selector) {
    const heirs = byKey(fresh, selector);
    return [...byKey(part, selector)].map(([key, one]) => [one, heirs.get(key)]);
  }

  function isEdited(field) {
    if (field.options) return field.selectedIndex !== Math.max([...field.options].findIndex((one) => one.defaultSelected), 0);
    return field.checked !== field.defaultChecked || (!/checkbox|radio/.test(field.type) && field.value !== field.defaultValue);
  }

  // Declines if something typed would have nowhere to go.
  function swap(part, fresh) {
    const edited = pairs(part, fresh, FIELDS).filter(([field]) => isEdited(field));
    if (edited.some(([, heir]) => !heir)) return false;
    for (const [{ value, checked }, heir] of edited) Object.assign(heir, { value, checked });
    for (const [{ open }, heir] of pairs(part, fresh, "details")) if (heir) heir.open = open;
    const [focused, heir] = pairs(part, fresh, CONTROLS).find(([one]) => one === document.activeElement) ?? [];
    const caret = [focused?.selectionStart, focused?.selectionEnd];
    const place = [scrollX, scrollY];
    // The pictures are yet to load, and the page must not shrink under the reader meanwhile.
    fresh.style.minHeight = `${part.offsetHeight}px`;
    setTimeout(() => fresh.style.removeProperty("min-height"), PAUSE);
    part.replaceWith(fresh);
    scrollTo(...place);
    heir?.focus({ preventScroll: true });
    if (Number.isInteger(caret[0])) heir?.setSelectionRange(...caret);
    return true;
  }

  async function refresh() {
    const url = location.href;
    const response = await fetch(url);
    if (!(response.ok || response.status === 404)) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (url !== location.href || isBusy()) return;
    const changed = [...partsOf(page)].filter(([id, html]) => sent.has(id) && sent.get(id) !== html);
    const swapped = changed.filter(([id]) => swap(document.getElementById(id), document.adoptNode(page.getElementById(id))));
    if (!swapped.length) return;
    sent = new Map([...sent, ...swapped]);
    document.title = page.title;
    isSwapping = true;
    document.dispatchEvent(new Event("renewed"));
    isSwapping = false;
  }

  const isBusy = () => document.hidden || isPressed || !getSelection().isCollapsed;

  async function watch() {
    const start = performance.now();
    if (!isBusy()) await refresh().catch(() => null); // The server may only be restarting.
    setTimeout(watch, Math.min(Math.max(PAUSE, (performance.now() - start) * WORK_PER_WAIT), 15 * PAUSE));
  }

  for (const name of ["pointerdown", "pointerup", "pointercancel", "pointermove"]) {
    addEventListener(name, (event) => (isPressed = event.buttons > 0), { capture: true, passive: true });
  }
  document.addEventListener("renewed", () => isSwapping || (sent = partsOf(document)));
  setTimeout(watch, PAUSE);
})();
