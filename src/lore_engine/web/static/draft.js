// Keeps a draft in the browser as it is typed. `data-kept` stands for the world and the token that it belongs to.
(() => {
  const PREFIX = "lore-draft-";
  const FIELDS = ["text", "pov"];
  const form = () => document.querySelector("form[data-kept]");

  // Storage may be turned off, or full. The draft then lasts as long as the page.
  function attempt(work) {
    try {
      work();
    } catch {}
  }

  function keep() {
    if (!form()) return;
    const key = PREFIX + form().dataset.kept;
    const values = FIELDS.map((name) => form().elements[name].value);
    attempt(() => (values.some(Boolean) ? localStorage.setItem(key, JSON.stringify(values)) : localStorage.removeItem(key)));
  }

  function restore() {
    attempt(() => {
      const values = JSON.parse(localStorage.getItem(PREFIX + form().dataset.kept)) ?? [];
      values.forEach((value, place) => (form().elements[FIELDS[place]].value = value));
    });
  }

  // A page that comes with a text has just checked it, and its marks are for that one.
  if (form() && !form().elements.text.value) restore();
  document.addEventListener("renewed", () => form() && restore());
  document.addEventListener("input", ({ target }) => target.form?.matches("[data-kept]") && keep());
  // A suggested name is filled in with no `input` event.
  document.addEventListener("focusout", ({ target }) => target.matches("[data-kept] input") && target.value && keep());

  // Whoever signs out may be leaving the computer to a player.
  document.addEventListener("submit", ({ target }) => {
    if (target.matches("[data-kept]")) keep();
    if (target.getAttribute("action") !== "/logout") return;
    attempt(() => Object.keys(localStorage).forEach((key) => key.startsWith(PREFIX) && localStorage.removeItem(key)));
  });
})();
