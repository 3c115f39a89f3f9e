import { type ReactNode, useState } from 'react';

/** The first `most` items, and the button at a card's foot that shows the rest. */
export function useFold<Item>(items: Item[], most = items.length): { shown: Item[]; toggle: ReactNode } {
  const [unfolded, setUnfolded] = useState(false);
  // The button takes the room of a row, so it never hides only one.
  const folds = items.length > most + 1;
  return {
    shown: unfolded || !folds ? items : items.slice(0, most),
    toggle: folds && (
      <button
        type="button"
        aria-expanded={unfolded}
        onClick={() => setUnfolded(!unfolded)}
        className="h-8 w-full rounded-b-card border-t text-muted hover:bg-hover hover:text-ink"
      >
        {unfolded ? 'Show fewer' : `Show ${items.length - most} more`}
      </button>
    ),
  };
}
