// The extra arguments of a timer or an immediate. Short lists are spelt out, as a spread is slow.

/** A copy, so that V8 need not make the caller's rest array at all. */
export function keepArguments(args: unknown[]): unknown[] | undefined {
  if (args.length === 0) return undefined;
  if (args.length === 1) return [args[0]];
  return args.length === 2 ? [args[0], args[1]] : [...args];
}

export function callWith(callback: Callback, self: object, args: unknown[]): void {
  if (args.length === 1) Reflect.apply(callback, self, [args[0]]);
  else if (args.length === 2) Reflect.apply(callback, self, [args[0], args[1]]);
  else Reflect.apply(callback, self, args);
}
