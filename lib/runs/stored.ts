/** A value as it is read back from JSON. */
export type Stored<Value> = unknown extends Value
  ? Value
  : Value extends { toJSON(): infer Json }
    ? Json
    : Value extends readonly (infer Item)[]
      ? Stored<Item>[]
      : Value extends object
        ? { [Key in keyof Value]: Stored<Value[Key]> }
        : Value;

export type Awaitable<Value> = Value | Promise<Value>;

/** What a function gives when it has nothing to add. */
// biome-ignore lint/suspicious/noConfusingVoidType: a function with no `return` gives void, not undefined
export type Nothing = undefined | null | void;

/** The keys of any member of a union. */
export type KeysOf<Patch> = Patch extends object ? keyof Patch : never;

/** Refuses a patch with a key that the state does not have. */
export type Within<State, Patch> = [Exclude<KeysOf<Patch>, keyof State>] extends [never]
  ? unknown
  : { 'has a key that the schema does not': Exclude<KeysOf<Patch>, keyof State> };

type ValueAt<Patch, Key> = Patch extends object
  ? Key extends keyof Patch
    ? Exclude<Patch[Key], undefined>
    : never
  : never;

/** The keys that some member of a union may leave out. */
type Uncertain<Patch, Key extends PropertyKey = KeysOf<Patch>> = Key extends unknown
  ? [Patch] extends [{ [Same in Key]: NonNullable<unknown> | null }]
    ? never
    : Key
  : never;

type Flat<Value> = { [Key in keyof Value]: Value[Key] } & {};

/** A state with a patch merged into it. A key that the patch may leave out may keep its old type. */
export type Merged<State, Patch> = Flat<
  {
    [Key in keyof State as Key extends Exclude<KeysOf<Patch>, Uncertain<Patch>> ? never : Key]:
      | State[Key]
      | Stored<ValueAt<Patch, Key>>;
  } & {
    [Key in Exclude<KeysOf<Patch>, Uncertain<Patch>>]: Stored<ValueAt<Patch, Key>>;
  } & { [Key in Exclude<Uncertain<Patch>, keyof State>]?: Stored<ValueAt<Patch, Key>> }
>;

/** The arguments for a value that can be left out if it may be undefined, and for options after it. */
export type ValueThen<Value, Options> = undefined extends Value
  ? [value?: Value, options?: Options]
  : [value: Value, options?: Options];
