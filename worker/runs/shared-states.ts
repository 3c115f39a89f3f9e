import type { State } from '../../lib/runs/state.ts';

/** The states of fan-outs under way. Parsing one for each item would take time in the square of its size. */
export class SharedStates {
  private readonly states = new Map<string, WeakRef<State>>();
  private readonly forget = new FinalizationRegistry<string>((key) => {
    if (!this.states.get(key)?.deref()) this.states.delete(key);
  });

  get(key: string): State | undefined {
    return this.states.get(key)?.deref();
  }

  /** The state under this key, made if there is none. It is frozen, so that no item can change another's. */
  share(key: string, make: () => State): State {
    const known = this.get(key);
    if (known) return known;
    const state = freeze(make());
    this.states.set(key, new WeakRef(state));
    this.forget.register(state, key);
    return state;
  }
}

function freeze<Value>(value: Value): Value {
  if (typeof value === 'object' && value !== null) for (const part of Object.values(value)) freeze(part);
  return Object.freeze(value);
}
