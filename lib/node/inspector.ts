import { unsupportedFunctions } from '../internal/unsupported.ts';

export default {
  ...unsupportedFunctions('inspector', 'open close waitForDebugger Session'),
  // Programs ask this to learn whether a debugger is attached.
  url: () => undefined,
  console: unsupportedFunctions('inspector.console', 'debug error info log warn'),
};
