import { Command as Menu } from 'cmdk';
import { Search } from 'lucide-react';
import { useRouter } from 'next/navigation';
import { use, useEffect, useState } from 'react';
import type { Match } from '@/lib/search/types.ts';
import { withQuery } from '../data/paths.ts';
import { useLive } from '../data/use-live.ts';
import { useSettled } from '../data/use-settled.ts';
import { ActorContext } from '../shell/actor.tsx';
import { type Command, commandsFor, type Pausable, readTyped } from './commands.ts';

const keyOf = ({ label, name, hint }: Command): string => JSON.stringify([label, name, hint]);

interface PaletteMenuProps {
  onToggle: (subject: Pausable) => void;
  onDone: () => void;
}

/** The palette's input and its lines. */
export function PaletteMenu({ onToggle, onDone }: PaletteMenuProps) {
  const router = useRouter();
  const { role } = use(ActorContext);
  const [typed, setTyped] = useState('');
  const [chosen, setChosen] = useState<string | null>(null);
  const [entered, setEntered] = useState(false);
  const { verb, text } = readTyped(typed);
  const asks = Boolean(text || verb);
  const { data, error, source } = useLive<Match[]>(
    '/search',
    { text: useSettled(text) },
    { enabled: asks, everyMs: 60_000, keepPrevious: true, fresh: true, incidental: true },
  );
  const answered = data !== undefined && source === withQuery('/search', { text });
  const waiting = asks && !answered && !error;

  const groups = commandsFor(typed, answered ? data : [], role).filter(([, lines]) => lines.length > 0);
  const commands = groups.flatMap(([, lines]) => lines);
  const current = commands.find((command) => keyOf(command) === chosen) ?? commands[0];

  function perform({ action }: Command): void {
    onDone();
    if ('href' in action) router.push(action.href);
    else if ('toggle' in action) onToggle(action.toggle);
    else action.run();
  }

  // A quick typist presses Enter before the answer is in, and means its first line. A change that they
  // have not seen is made only to the very name that they typed.
  useEffect(() => {
    if (!entered || waiting) return;
    setEntered(false);
    if (current && (!verb || current.name === text)) perform(current);
  });

  return (
    <Menu
      label="Search or jump to"
      loop
      shouldFilter={false}
      vimBindings={false}
      value={current ? keyOf(current) : ''}
      // The first line is left unchosen, so that a better one that arrives later takes its place.
      onValueChange={(key) => setChosen(commands[0] && key === keyOf(commands[0]) ? null : key)}
      onKeyDown={(event) => {
        if (event.key !== 'Enter' || event.nativeEvent.isComposing) return;
        event.preventDefault();
        if (waiting) setEntered(true);
        else if (current) perform(current);
      }}
    >
      <div className="flex items-center gap-2.5 border-b px-4">
        <Search className="size-4 shrink-0 text-muted" />
        <Menu.Input
          value={typed}
          onValueChange={(value) => {
            setTyped(value);
            setChosen(null);
            setEntered(false);
          }}
          maxLength={200}
          placeholder="A screen, queue, group, job id, or “pause …”"
          className="h-12 w-full bg-transparent text-base outline-none placeholder:text-muted"
        />
      </div>
      <Menu.List aria-busy={waiting} className="max-h-[min(26rem,60dvh)] scroll-py-8 overflow-y-auto p-1.5">
        {groups.map(([heading, lines]) => (
          <Menu.Group
            key={heading}
            heading={heading}
            className="[&>[cmdk-group-heading]]:px-2.5 [&>[cmdk-group-heading]]:pt-2 [&>[cmdk-group-heading]]:pb-1 [&>[cmdk-group-heading]]:font-medium [&>[cmdk-group-heading]]:text-[11px] [&>[cmdk-group-heading]]:text-muted"
          >
            {lines.map((command) => (
              <Menu.Item
                key={keyOf(command)}
                value={keyOf(command)}
                onSelect={() => perform(command)}
                className="flex h-8.5 cursor-pointer select-none items-center gap-1.5 rounded-md px-2.5 data-[selected=true]:bg-well pointer-coarse:h-10"
              >
                {command.label && <span className="shrink-0">{command.label} </span>}
                {command.name && <bdi className="truncate font-medium">{command.name}</bdi>}
                {command.hint && (
                  <span className="ml-auto shrink-0 pl-3 text-muted text-xs"> {command.hint}</span>
                )}
              </Menu.Item>
            ))}
          </Menu.Group>
        ))}
      </Menu.List>
      <p role="status" className="flex min-h-9 items-center border-t px-4 py-1.5 text-muted text-xs">
        {error
          ? error.message
          : waiting
            ? 'Searching…'
            : current
              ? '↑ ↓ to choose, Enter to go, Esc to close'
              : role === 'viewer'
                ? 'This needs the operator role.'
                : `There is nothing of that name to ${verb}.`}
      </p>
    </Menu>
  );
}
