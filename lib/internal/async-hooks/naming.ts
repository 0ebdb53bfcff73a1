// Lets a built-in tell `async_hooks` what a native callback belongs to, without loading any of it.

export const naming = {
  /** True while a hook is enabled. */
  isWanted: false,
  next: undefined as { type: string; resource: object } | undefined,
  /** The resource will call back no more. */
  finished(_resource: object): void {},
};

/** Call just before the binding that takes the callback. */
export function nameNextCallback(type: string, resource: object): void {
  if (naming.isWanted) naming.next = { type, resource };
}
