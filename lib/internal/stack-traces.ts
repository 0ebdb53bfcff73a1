// The program's own settings for stack traces must neither affect bucle's nor notice them.
const EngineError = Error;

export function withErrorSetting<T>(
  name: 'stackTraceLimit' | 'prepareStackTrace',
  value: unknown,
  work: () => T,
): T {
  const programs = Reflect.get(EngineError, name);
  Reflect.set(EngineError, name, value);
  try {
    return work();
  } finally {
    Reflect.set(EngineError, name, programs);
  }
}

const { captureStackTrace } = Error;

/** Gives `holder` a `stack` of at most `depth` frames, from the caller of `callee` outwards. */
export function captureFrames<Holder extends object>(
  holder: Holder,
  callee: unknown,
  depth: number,
): Holder {
  withErrorSetting('stackTraceLimit', depth, () => captureStackTrace(holder, callee));
  return holder;
}
