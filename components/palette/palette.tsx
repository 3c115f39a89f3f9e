import { clsx } from 'clsx';
import { Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { createContext, type ReactNode, use, useCallback, useEffect, useState } from 'react';
import type { LimitedStatus } from '@/lib/limits/types.ts';
import { api } from '../data/api.ts';
import { limitedPath } from '../data/paths.ts';
import { useChange } from '../data/use-change.ts';
import { isolate } from '../ui/format.ts';
import type { Pausable } from './commands.ts';
import { PaletteMenu } from './palette-menu.tsx';

/** Opens the palette. */
export const OpenPalette = createContext(() => {});

/** The command palette, opened by Ctrl K or ⌘ K, or through `OpenPalette`. */
export function Palette({ children }: { children: ReactNode }) {
  const [isOpen, setOpen] = useState(false);
  // There is no one trigger for the dialog to hand the focus back to.
  const [opener, setOpener] = useState<Element | null>(null);
  const open = useCallback(() => {
    setOpener(document.activeElement);
    setOpen(true);
  }, []);

  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      if (!(event.ctrlKey || event.metaKey) || event.shiftKey || event.key.toLowerCase() !== 'k') return;
      event.preventDefault();
      if (isOpen) setOpen(false);
      else open();
    };
    document.addEventListener('keydown', onKey);
    return () => document.removeEventListener('keydown', onKey);
  });

  const toggle = useChange({
    run: async ({ kind, name, paused }: Pausable) => {
      const after = await api.post<LimitedStatus>(limitedPath(kind, name, paused ? '/resume' : '/pause'));
      const state = !after.paused ? 'running again' : paused ? 'still paused by a pattern' : 'paused';
      return `The ${kind} ${isolate(name)} is ${state}.`;
    },
    done: (sentence) => sentence,
  });

  return (
    <>
      <OpenPalette value={open}>{children}</OpenPalette>
      <Dialog.Root open={isOpen} onOpenChange={setOpen}>
        <Dialog.Portal>
          <Dialog.Overlay className="fixed inset-0 z-40 flex items-start justify-center bg-scrim p-3 motion-safe:animate-fade sm:pt-[14vh]">
            <Dialog.Content
              aria-describedby={undefined}
              onCloseAutoFocus={() => opener instanceof HTMLElement && opener.focus()}
              className="w-full max-w-140 overflow-clip rounded-xl border bg-card shadow-float outline-none motion-safe:animate-rise"
            >
              <Dialog.Title className="sr-only">Command palette</Dialog.Title>
              <PaletteMenu onToggle={toggle.mutate} onDone={() => setOpen(false)} />
            </Dialog.Content>
          </Dialog.Overlay>
        </Dialog.Portal>
      </Dialog.Root>
    </>
  );
}

/** Opens the palette. A `wide` one looks like a search field; the other leaves room for a screen's own. */
export function PaletteButton({ wide }: { wide?: boolean }) {
  const [shortcut, setShortcut] = useState('Ctrl K');
  useEffect(() => setShortcut(/Mac|iPad/.test(navigator.userAgent) ? '⌘ K' : 'Ctrl K'), []);
  return (
    <button
      type="button"
      title="Find a job, queue or tag"
      aria-keyshortcuts="Control+K Meta+K"
      onClick={use(OpenPalette)}
      className={clsx(
        'flex h-7.5 shrink-0 items-center gap-2 rounded-md border px-2.5 text-muted transition-colors max-md:hidden',
        wide ? 'w-66 bg-card hover:border-line-strong' : 'border-transparent hover:bg-well hover:text-ink',
      )}
    >
      <Search className="size-3.5" />
      <span className={clsx(!wide && 'sr-only')}>Find a job, queue or tag…</span>
      <kbd aria-hidden className="ml-auto font-sans text-xs">
        {shortcut}
      </kbd>
    </button>
  );
}
