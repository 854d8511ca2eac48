// Light or dark, the menus, and double clicks. It runs before the page is drawn, so that the wrong colours never flash.
(() => {
  const root = document.documentElement;

  // A browser may keep storage from a page that was opened as a file.
  function withStorage(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  root.dataset.theme = withStorage((storage) => storage.getItem("lore-theme")) ?? "";

  function switchTheme() {
    const preferred = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    root.dataset.theme = (root.dataset.theme || preferred) === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem("lore-theme", root.dataset.theme));
  }

  document.addEventListener("click", ({ target }) => {
    if (target.closest("[data-theme-switch]")) switchTheme();
    const menu = document.querySelector(".menu[open]");
    if (menu && target.isConnected && !menu.contains(target)) menu.open = false;
  });

  // The page can come back between the two halves of a double click, with another decision under the pointer.
  document.addEventListener("click", (event) => {
    if (event.detail > 1 && event.target.closest("form[method=post] button")) event.preventDefault();
  });

  document.addEventListener("keydown", ({ key }) => {
    const menu = document.querySelector(".menu[open]");
    if (key === "Escape" && menu) {
      menu.open = false;
      menu.querySelector("summary").focus();
    }
  });
})();
