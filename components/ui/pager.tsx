import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useState } from 'react';
import { Button } from './button.tsx';

interface PagerProps {
  /** Tells a screen's pagers apart. */
  label?: string;
  cursor: string | null;
  nextCursor: string | null | undefined;
  onChange: (cursor: string | null) => void;
}

/** Keyset paging. A cursor only leads forward, so the way back is remembered; a shared link has none. */
export function Pager({ label = 'Pages', cursor, nextCursor, onChange }: PagerProps) {
  const [cameFrom, setCameFrom] = useState(new Map<string, string | null>());
  if (!cursor && !nextCursor) return null;

  const forward = (next: string) => {
    setCameFrom(new Map(cameFrom).set(next, cursor));
    onChange(next);
  };
  return (
    <nav aria-label={label} className="flex justify-end gap-2">
      <Button disabled={!cursor} onClick={() => onChange(cameFrom.get(cursor ?? '') ?? null)}>
        <ChevronLeft />
        {cursor && !cameFrom.has(cursor) ? 'First page' : 'Previous'}
      </Button>
      <Button disabled={!nextCursor} onClick={() => nextCursor && forward(nextCursor)}>
        Next
        <ChevronRight />
      </Button>
    </nav>
  );
}
