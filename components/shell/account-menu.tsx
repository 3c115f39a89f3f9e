import { Check, ChevronsUpDown, LogOut } from 'lucide-react';
import { DropdownMenu as Menu } from 'radix-ui';
import { use, useState } from 'react';
import { applyTheme, looks, signOut } from './account.ts';
import { ActorContext } from './actor.tsx';
import { themeFrom, themes } from './theme.ts';

const itemClasses =
  'flex h-8 cursor-pointer select-none items-center gap-2 rounded-md px-2 outline-none data-highlighted:bg-well [&_svg]:size-3.5 [&_svg]:text-muted';

function ThemeItems() {
  const [theme, setTheme] = useState(() => themeFrom(document.documentElement.dataset.theme));
  const choose = (value: string) => {
    setTheme(themeFrom(value));
    applyTheme(themeFrom(value));
  };
  return (
    <Menu.RadioGroup value={theme} onValueChange={choose}>
      {themes.map((value) => {
        const { label, Icon } = looks[value];
        return (
          <Menu.RadioItem key={value} value={value} className={itemClasses}>
            <Icon />
            {label}
            <Menu.ItemIndicator className="ml-auto">
              <Check />
            </Menu.ItemIndicator>
          </Menu.RadioItem>
        );
      })}
    </Menu.RadioGroup>
  );
}

/** Who is signed in, with the theme and the way out. */
export function AccountMenu() {
  const { name, role } = use(ActorContext);
  return (
    <Menu.Root modal={false}>
      <Menu.Trigger className="flex items-center gap-2 rounded-md px-2 py-1.5 text-left transition-colors hover:bg-well">
        <span
          aria-hidden
          className="grid size-6.5 shrink-0 place-items-center rounded-full border bg-card font-medium text-xs uppercase"
        >
          {[...name][0]}
        </span>
        <span className="min-w-0 flex-1 text-xs">
          <span className="sr-only">Account: </span>
          <span className="block truncate font-medium">
            <bdi>{name}</bdi>
          </span>
          <span className="block text-muted capitalize">{role}</span>
        </span>
        <ChevronsUpDown className="size-3.5 shrink-0 text-muted" />
      </Menu.Trigger>
      <Menu.Portal>
        <Menu.Content
          side="top"
          sideOffset={6}
          className="z-50 w-(--radix-dropdown-menu-trigger-width) rounded-card border bg-card p-1 shadow-float outline-none"
        >
          <ThemeItems />
          <Menu.Separator className="-mx-1 my-1 border-t" />
          <Menu.Item onSelect={signOut} className={itemClasses}>
            <LogOut />
            Sign out
          </Menu.Item>
        </Menu.Content>
      </Menu.Portal>
    </Menu.Root>
  );
}
