// Light or dark: the system's, until the user chooses.

const KEY = 'tockwork-theme';
const root = document.documentElement;

if (localStorage.getItem(KEY)) root.dataset.theme = localStorage.getItem(KEY);

export const isDark = () => (root.dataset.theme ? root.dataset.theme === 'dark' : matchMedia('(prefers-color-scheme: dark)').matches);

export function toggleTheme() {
  root.dataset.theme = isDark() ? 'light' : 'dark';
  localStorage.setItem(KEY, root.dataset.theme);
}
