'use client';

import { QueryClient, QueryClientProvider } from '@tanstack/react-query';
import { NuqsAdapter } from 'nuqs/adapters/next/app';
import { type ReactNode, useState } from 'react';
import { Toaster } from 'sonner';
import type { Actor } from '@/lib/operations/operation.ts';
import { Palette } from '../palette/palette.tsx';
import { ActorContext } from './actor.tsx';
import { PhoneBar } from './phone-bar.tsx';
import { Sidebar } from './sidebar.tsx';

// Polling is the retry. And the browser's idea of being offline says nothing about a server on loopback.
const defaultOptions = {
  queries: { retry: false, networkMode: 'always', gcTime: 30_000 },
  mutations: { networkMode: 'always' },
} as const;

const toastClasses = {
  toast:
    'flex w-full items-center gap-2 rounded-card border bg-card px-4 py-3 font-sans text-sm shadow-float',
  title: 'wrap-anywhere',
  error: 'text-bad',
};

/** Everything around a screen: navigation, the data cache and toasts. */
export function Shell({ actor, children }: { actor: Actor; children: ReactNode }) {
  const [client] = useState(() => new QueryClient({ defaultOptions }));
  return (
    <ActorContext value={actor}>
      <QueryClientProvider client={client}>
        <NuqsAdapter>
          <a
            href="#screen"
            className="fixed top-2 left-2 z-50 rounded-md bg-ink px-3 py-1.5 font-medium text-page not-focus:sr-only"
          >
            Skip to content
          </a>
          <Palette>
            <aside className="fixed inset-y-0 left-0 hidden w-52 border-r md:block">
              <Sidebar />
            </aside>
            <PhoneBar />
            <main id="screen" className="md:pl-52">
              <div className="mx-auto flex max-w-420 flex-col gap-3.5 px-3 pt-3 pb-20 md:px-6 md:pt-4">
                {children}
              </div>
            </main>
          </Palette>
          <Toaster toastOptions={{ unstyled: true, classNames: toastClasses }} />
        </NuqsAdapter>
      </QueryClientProvider>
    </ActorContext>
  );
}
