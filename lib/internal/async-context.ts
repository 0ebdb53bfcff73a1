// V8's one slot of continuation-preserved data. V8 carries it through promises; whatever else
// calls back later saves it when asked and restores it for the call.

/**
 * Keys and values in turn, which copy faster than a `Map`. Each user, such as an
 * `AsyncLocalStorage`, has its own key. It is never changed once it is current.
 */
export type AsyncContext = readonly unknown[] | undefined;

const extras = binding<{
  extras(): {
    getContinuationPreservedEmbedderData(): AsyncContext;
    setContinuationPreservedEmbedderData(context: AsyncContext): void;
  };
}>('builtins').extras();

export const getAsyncContext = extras.getContinuationPreservedEmbedderData;
export const setAsyncContext = extras.setContinuationPreservedEmbedderData;

/** The index of the key, or -1. */
export function indexIn(context: AsyncContext, key: object): number {
  if (context === undefined) return -1;
  for (let index = 0; index < context.length; index += 2) if (context[index] === key) return index;
  return -1;
}

export function valueIn(context: AsyncContext, key: object, otherwise?: unknown): unknown {
  const index = indexIn(context, key);
  return index < 0 ? otherwise : context![index + 1];
}

export function withValue(context: AsyncContext, key: object, value: unknown): AsyncContext {
  if (context === undefined) return [key, value];
  const index = indexIn(context, key);
  if (index >= 0) return context.with(index + 1, value);
  const longer = new Array<unknown>(context.length + 2);
  for (let at = 0; at < context.length; at++) longer[at] = context[at];
  longer[context.length] = key;
  longer[context.length + 1] = value;
  return longer;
}
