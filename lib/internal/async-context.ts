// V8's one slot of continuation-preserved data. V8 carries it through promises; whatever else
// calls back later saves it when asked and restores it for the call.

/** Never changed once it is current. Each user, such as an `AsyncLocalStorage`, has its own key. */
export type AsyncContext = ReadonlyMap<object, unknown> | undefined;

const extras = binding<{
  extras(): {
    getContinuationPreservedEmbedderData(): AsyncContext;
    setContinuationPreservedEmbedderData(context: AsyncContext): void;
  };
}>('builtins').extras();

export const getAsyncContext = extras.getContinuationPreservedEmbedderData;
export const setAsyncContext = extras.setContinuationPreservedEmbedderData;
