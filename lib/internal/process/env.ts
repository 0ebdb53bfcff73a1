// `process.env`: a live view of this thread's environment, whose values are always strings.
// It is a native object and not a proxy, so that it can be cloned.
export const env = binding<{ create(): Record<string, string | undefined> }>(
  'environment',
).create();
