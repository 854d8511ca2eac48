// The slider asks for the same page at another time, and swaps in the parts that are marked `data-renewed`.
(() => {
  const PAUSE = 120; // It keeps a long drag within a token's rate.
  const clock = document.querySelector("form#clock");
  const slider = clock?.querySelector("[data-stops]");
  const stops = slider?.dataset.stops.split("|");
  let wanted = null;
  let busy = false;

  function show(date) {
    document.querySelector("#clock [name=at]").value = date;
    slider.ariaValueText = date;
  }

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

  async function travel(date) {
    const url = new URL(location);
    url.searchParams.set("at", date);
    for (const key of ["page", "done"]) url.searchParams.delete(key);
    const response = await ask(url).catch(() => null);
    const page = new DOMParser().parseFromString((await response?.text()) ?? "", "text/html");
    if (!page.getElementById("clock")) return location.assign(url); // Signed out, or the server has gone.
    keepImages(page);
    for (const part of document.querySelectorAll("[data-renewed]")) part.replaceWith(page.getElementById(part.id));
    document.title = page.title;
    history.replaceState(null, "", url);
    document.dispatchEvent(new Event("renewed"));
  }

  // One request at a time, and always for the latest stop.
  slider?.addEventListener("input", async () => {
    wanted = stops[slider.value];
    show(wanted);
    if (busy) return;
    busy = true;
    let shown = null;
    while (shown !== wanted) {
      shown = wanted;
      await travel(shown);
      show(wanted);
      await new Promise((resolve) => setTimeout(resolve, PAUSE));
    }
    busy = false;
  });

  // Typing a date, or jumping to one, must not lose a draft either.
  function keepDraft(event, search) {
    const form = document.querySelector("[data-resent]");
    if (!form?.elements.text.value) return;
    event.preventDefault();
    form.action = search;
    form.submit();
  }

  clock?.addEventListener("submit", (event) => {
    keepDraft(event, `?${new URLSearchParams(new FormData(clock))}`);
  });
  clock?.addEventListener("click", (event) => {
    if (event.target.matches("a")) keepDraft(event, event.target.href);
  });
})();
