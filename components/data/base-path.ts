// Next's links and router add the base path by themselves; `fetch` and `location` need it added.

/** The path that the dashboard is served under; empty at the root. Only for the browser. */
export const basePath = (): string => document.documentElement.dataset.basePath ?? '';

/** The page's path and query, without the base path. */
export const currentPath = (): string =>
  (location.pathname.slice(basePath().length) || '/') + location.search;

/** Goes to a page with a full load, which drops everything that the last session fetched. */
export const loadPage = (path: string): void => location.assign(basePath() + path);
