// The time controls ask for the same page at another time or place, and swap in the parts that are marked `data-renewed`.
(() => {
  const PAUSE = 120; // It keeps a long drag within a token's rate.
  let wanted = null;
  let busy = false;

  function ask(url) {
    // A draft is in no URL, so it is sent again.
    const form = document.querySelector("[data-resent]");
    if (!form?.elements.text.value) return fetch(url);
    return fetch(url, { method: "POST", body: new URLSearchParams(new FormData(form)) });
  }

  // An image's link is signed afresh each time. Keeping the old one spares a flicker.
  function keepImages(page) {
    const path = (image) => image.getAttribute("src").split("?")[0];
    const shown = new Map([...document.images].map((image) => [path(image), image.getAttribute("src")]));
    for (const image of page.images) image.setAttribute("src", shown.get(path(image)) ?? image.getAttribute("src"));
  }

  function swap(page, parts) {
    const focused = document.activeElement.id;
    for (const part of document.querySelectorAll(parts)) part.replaceWith(page.getElementById(part.id) ?? "");
    document.getElementById(focused)?.focus({ preventScroll: true });
  }

  // A slider is left in place, as it may be in the middle of a drag. A step renews the whole control.
  async function renew({ url, slider }) {
    const response = await ask(url).catch(() => null);
    const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
    if (!page.getElementById("clock")) return location.assign(url); // Signed out, or the server has gone.
    keepImages(page);
    swap(page, slider ? "[data-renewed]" : "#clock, [data-renewed]:not(#clock *)");
    if (slider) showDate(slider);
    document.title = page.title;
    history.replaceState(null, "", url);
    document.dispatchEvent(new Event("renewed"));
  }

  // One request at a time, and always for the latest stop.
  async function travel(url, slider) {
    wanted = { url, slider };
    if (busy) return;
    busy = true;
    for (let shown = null; shown !== wanted; await new Promise((resolve) => setTimeout(resolve, PAUSE))) {
      shown = wanted;
      await renew(shown);
    }
    busy = false;
  }

  function showDate(slider) {
    slider.ariaValueText = slider.form.elements.at.value = slider.dataset.stops.split("|")[slider.value];
  }

  function queryOf(form) {
    return `?${new URLSearchParams([...new FormData(form)].filter(([, value]) => value))}`;
  }

  document.addEventListener("input", ({ target }) => {
    if (!target.matches("#clock [data-stops]")) return;
    showDate(target);
    travel(queryOf(target.form), target);
  });
  document.addEventListener("change", ({ target }) => {
    if (target.matches(".stepper select")) travel(queryOf(target.form));
  });
  document.addEventListener("click", (event) => {
    if (!event.target.matches(".stepper a[href]") || event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    travel(event.target.href);
  });

  // Typing a date, or jumping to one, must not lose a draft either.
  function keepDraft(event, search) {
    const form = document.querySelector("[data-resent]");
    if (!form?.elements.text.value) return;
    event.preventDefault();
    form.action = search;
    form.submit();
  }

  document.addEventListener("submit", (event) => {
    if (event.target.matches(".clock")) keepDraft(event, queryOf(event.target));
  });
  document.addEventListener("click", (event) => {
    if (event.target.matches(".clock a")) keepDraft(event, event.target.href);
  });
})();
