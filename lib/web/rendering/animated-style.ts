// An element's style with its animations applied.
import { jsdom } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';

/** Gives a property's value in place of `below`, the one that it would have otherwise. */
export type Override = (property: string, below: string) => string;

const overrides = new WeakMap<ElementImpl, Set<Override>>();

/** `flush` starts the transitions and animations that the changes so far call for. */
export const styleUpdates = { flush(): void {} };

export const baseStyle = jsdom.styles.getComputedStylePropertyValue;

/** A later override wins. */
export function setOverride(element: ElementImpl, override: Override, applies: boolean): void {
  if (applies) overrides.set(element, (overrides.get(element) ?? new Set()).add(override));
  else overrides.get(element)?.delete(override);
}

export function animatedStyle(
  element: ElementImpl,
  property: string,
  base = baseStyle(element, property),
): string {
  let value = base;
  for (const override of overrides.get(element) ?? []) value = override(property, value);
  return value;
}
