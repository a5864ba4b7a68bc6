export type Theme = "system" | "light" | "dark";

export const THEMES: [Theme, string][] = [
  ["system", "System"],
  ["light", "Light"],
  ["dark", "Dark"],
];

/** Runs before the first paint, so a chosen theme never flashes. */
export const THEME_SCRIPT = `try{document.documentElement.dataset.theme=localStorage.theme??"system"}catch{}`;

export function currentTheme(): Theme {
  return (document.documentElement.dataset.theme ?? "system") as Theme;
}

export function setTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  localStorage.theme = theme;
}
