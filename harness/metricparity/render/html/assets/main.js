function startTheme() {
  const isDark = () =>
    state.theme ? state.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  byId("theme").addEventListener("click", () =>
    choose({ theme: isDark() ? "light" : "dark" }, { replace: true }),
  );
  watch(["theme"], () => (document.documentElement.dataset.theme = state.theme));
}

addEventListener("keydown", (event) => {
  if (event.key !== "/" || state.case || event.target.matches("input, select")) return;
  event.preventDefault();
  byId("q").focus();
});

byId("waiting").remove();
startTheme();
startOverview();
startCases();
startDetail();
put(byId("provenance"), factList(sheet.facts));
byId("about").hidden = false;
document.querySelector("main").removeAttribute("aria-busy");
// Ahead of the first click, which then need not wait for them.
setTimeout(allDetails, 200);
