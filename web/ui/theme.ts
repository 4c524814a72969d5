type Theme = "system" | "light" | "dark";

/** Runs before the first paint, so that the page never flashes in the other theme. */
export const restoreThemeScript = "document.documentElement.dataset.theme = localStorage.theme ?? 'system'";

export function currentTheme(): Theme {
  const { theme } = document.documentElement.dataset;
  return theme === "light" || theme === "dark" ? theme : "system";
}

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  localStorage.setItem("theme", theme);
}
