import { z } from 'zod';
import { byName } from '../config/by-name.ts';
import { standardSchema } from '../config/conform.ts';
import { callback, oneOf } from '../config/fields.ts';
import { optionsObject, validate } from '../config/validate.ts';
import { WeirError } from '../errors.ts';
import { nameSchema } from '../jobs/hints.ts';
import { baseOf, titleOf } from '../runs/definition.ts';
import type { Stored } from '../runs/stored.ts';
import { termFields } from '../runs/terms.ts';
import { runEndings, type StateOutline } from '../runs/types.ts';
import { defineWork, planOf, workFields, workOptionsOf } from '../runs/work.ts';
import { duration } from '../units.ts';
import type { AnyMachine, EventSchemas, Machine, MachineOptions, MachineState, Route } from './types.ts';

const routes = z.preprocess(
  (given) => [given].flat().map((route) => (typeof route === 'string' ? { to: route } : route)),
  z
    .array(optionsObject({ to: nameSchema, when: callback.optional(), update: callback.optional() }))
    .min(1, 'must hold a route'),
);

const stateSchema = optionsObject({
  entry: optionsObject({ run: callback, failed: callback.optional(), ...workFields }).optional(),
  on: byName(routes, 'event').default({}),
  after: optionsObject({ delay: duration, to: nameSchema }).optional(),
  final: oneOf(runEndings).optional(),
});

const optionsSchema = optionsObject({
  initial: nameSchema,
  states: byName(stateSchema, 'state'),
  data: standardSchema.optional(),
  events: byName(standardSchema, 'event').default({}),
  ...termFields,
  ...workFields,
});

/** Describes a state machine: its states, the events that move it, and what it does on entering each. */
export function defineMachine<
  const Name extends string,
  const StateName extends string,
  Data = Record<string, unknown>,
  Input = Data | undefined,
  Events extends EventSchemas = Record<never, never>,
>(
  name: Name,
  options: MachineOptions<StateName, Input, Data, Events>,
): Machine<Name, StateName, Input, Stored<Data>, Events>;
export function defineMachine(name: string, options: object): AnyMachine {
  validate(nameSchema, name, "A machine's name");
  const checked = validate(optionsSchema, options, titleOf({ kind: 'machine', name }));
  const defaults = workOptionsOf(checked);
  const states = new Map<string, MachineState>();
  for (const [state, { entry, on, after, final }] of Object.entries(checked.states)) {
    states.set(state, {
      entry: entry && defineWork(`${name}/${state}`, entry, defaults, { perItem: false, solo: true }),
      on: new Map(Object.entries(on) as [string, Route<string, unknown, unknown>[]][]) as MachineState['on'],
      after: after && { delayMs: after.delay, to: after.to },
      final,
    });
  }
  const { initial } = checked;
  const machine: AnyMachine = {
    ...baseOf(name, checked),
    kind: 'machine',
    initial,
    states,
    events: new Map(Object.entries(checked.events)),
    stateSchema: checked.data,
    outline: { kind: 'machine', initial, states: [...states].map(outlineOf) },
    works: [...states.values()].flatMap(({ entry }) => entry ?? []),
  };
  checkMachine(machine);
  return Object.freeze(machine);
}

function outlineOf([name, { entry, on, after, final }]: [string, MachineState]): StateOutline {
  const routes = [...on].flatMap(([event, all]) =>
    all.map(({ to, when }) => ({ event, to, guarded: when !== undefined })),
  );
  return { name, final, entry: entry && planOf(entry), on: routes, after };
}

function checkMachine(machine: AnyMachine): void {
  const { states, initial, events } = machine;
  const refuse = (place: string, problem: string) => {
    throw new WeirError('invalid', `${titleOf(machine)}: ${place} ${problem}`);
  };
  const requireState = (place: string, name: string) => {
    if (states.has(name)) return;
    const names = [...states.keys()].map((state) => `"${state}"`).join(', ');
    refuse(place, `names "${name}", which is not a state. Its states are ${names || 'none'}.`);
  };

  requireState('initial', initial);
  for (const [name, { on, after, final }] of states) {
    if (final && (after || on.size > 0))
      refuse(`state "${name}"`, 'is final, so it can have neither `on` nor `after`.');
    if (after) requireState(`the timer of state "${name}"`, after.to);
    for (const [event, routes] of on) {
      const place = `event "${event}" of state "${name}"`;
      for (const { to } of routes) requireState(place, to);
      if (routes.slice(0, -1).some(({ when }) => !when)) {
        refuse(place, 'has a route with no `when` before its last, so those after it can never be taken.');
      }
    }
  }
  for (const event of events.keys()) {
    const accepted = [...states.values()].some(({ on }) => on.has(event));
    if (!accepted)
      refuse(`events has a schema for "${event}",`, 'which no state accepts. Check its spelling.');
  }
}
