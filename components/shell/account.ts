import { Monitor, Moon, Sun } from 'lucide-react';
import { toast } from 'sonner';
import { request } from '../data/api.ts';
import { loadPage } from '../data/base-path.ts';
import { type Theme, themeCookie } from './theme.ts';

/** Each theme's name and icon. */
export const looks = {
  system: { label: 'Match the system', Icon: Monitor },
  light: { label: 'Light', Icon: Sun },
  dark: { label: 'Dark', Icon: Moon },
};

/** Changes the look now, and for the pages to come. */
export function applyTheme(theme: Theme): void {
  document.documentElement.dataset.theme = theme;
  // biome-ignore lint/suspicious/noDocumentCookie: the Cookie Store API is missing over plain HTTP.
  document.cookie = `${themeCookie}=${theme}; path=/; max-age=31536000; samesite=lax`;
}

/** Ends the session, or says that it could not. */
export function signOut(): void {
  request('POST', '/api/auth/sign-out', {}).then(
    () => loadPage('/sign-in'),
    (error: Error) => toast.error(`You are still signed in. ${error.message}`),
  );
}
