// A list's filter works as one types. Without this script, Enter sends it.
(() => {
  const PAUSE = 200;
  let timer = null;
  let latest = null;

  async function narrow(form) {
    const url = (latest = `?${new URLSearchParams(new FormData(form))}`);
    const response = await fetch(url).catch(() => null);
    if (!response?.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    if (url !== latest || !form.isConnected) return;
    for (const id of ["listed", "tally"]) document.getElementById(id).replaceChildren(...page.getElementById(id).childNodes);
    history.replaceState(null, "", url);
  }

  document.addEventListener("input", ({ target }) => {
    if (!target.form?.matches("[data-filter]")) return;
    clearTimeout(timer);
    timer = setTimeout(narrow, PAUSE, target.form);
  });
})();
