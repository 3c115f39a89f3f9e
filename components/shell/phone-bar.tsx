import { Menu, Search } from 'lucide-react';
import { Dialog } from 'radix-ui';
import { use, useState } from 'react';
import { OpenPalette } from '../palette/palette.tsx';
import { Button } from '../ui/button.tsx';
import { Brand, Sidebar } from './sidebar.tsx';

/** On a narrow screen the sidebar is a drawer behind this bar. */
export function PhoneBar() {
  const [open, setOpen] = useState(false);
  return (
    <header className="sticky top-0 z-20 flex h-12 items-center gap-1.5 border-b bg-page px-1.5 md:hidden">
      <Dialog.Root open={open} onOpenChange={setOpen}>
        <Dialog.Trigger asChild>
          <Button variant="quiet" size="icon" aria-label="Menu">
            <Menu className="size-4.5!" />
          </Button>
        </Dialog.Trigger>
        <Dialog.Portal>
          <Dialog.Overlay className="fixed inset-0 z-40 bg-scrim motion-safe:animate-fade" />
          <Dialog.Content
            aria-describedby={undefined}
            className="fixed inset-y-0 left-0 z-40 w-64 border-r bg-page shadow-float outline-none"
          >
            <Dialog.Title className="sr-only">Menu</Dialog.Title>
            <Sidebar onNavigate={() => setOpen(false)} />
          </Dialog.Content>
        </Dialog.Portal>
      </Dialog.Root>
      <Brand />
      <Button
        variant="quiet"
        size="icon"
        aria-label="Find a job, queue or tag"
        className="ml-auto"
        onClick={use(OpenPalette)}
      >
        <Search className="size-4.5!" />
      </Button>
    </header>
  );
}
