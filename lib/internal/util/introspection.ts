export interface CallSite {
  functionName: string;
  scriptId: string;
  scriptName: string;
  lineNumber: number;
  columnNumber: number;
  column: number;
}

/** The hidden state of values, and of the stack. */
export const introspection = binding<{
  /** The state is 0 while pending, 1 when fulfilled and 2 when rejected. */
  getPromiseDetails(promise: Promise<unknown>): [state: number, result?: unknown];
  getProxyDetails(value: unknown, withHandler: boolean): unknown;
  previewEntries(collection: object, withKind?: boolean): unknown[];
  getOwnNonIndexProperties(object: object, onlyEnumerable: boolean): (string | symbol)[];
  getConstructorName(object: object): string;
  callSites(count: number): CallSite[];
  sourcePosition(traced: object): [line: string, column: number] | undefined;
}>('introspection');
