// `vm.Script`.
import { nativeScripts, type ScriptHandle } from '../engine/scripts.ts';
import { validateBoolean, validateObject, validateUint32 } from '../validate.ts';
import { asBuffer, type CompileOptions, cacheReport, markingErrors, originOf } from './compile.ts';
import { type Context, type ContextOptions, contextOf, createContext } from './context.ts';

const { runWithin } = binding<{ runWithin(ms: number, work: () => unknown): unknown }>('vmTimeout');

export interface RunOptions {
  timeout?: number;
  displayErrors?: boolean;
  breakOnSigint?: boolean;
  contextName?: string;
  contextOrigin?: string;
  contextCodeGeneration?: ContextOptions['codeGeneration'];
  microtaskMode?: ContextOptions['microtaskMode'];
}

export class Script {
  readonly #handle: ScriptHandle;
  sourceMapURL: string | undefined;

  constructor(code: unknown, given: CompileOptions | string = {}) {
    const options = typeof given === 'string' ? { filename: given } : given;
    validateObject(options, 'options');
    const source = `${code}`;
    const origin = originOf(options, 'evalmachine.<anonymous>', () => this);
    const [handle, sourceMapUrl, rejected] = markingErrors(() =>
      nativeScripts.compileScript(source, origin, options.cachedData),
    );
    this.#handle = handle;
    this.sourceMapURL = sourceMapUrl;
    Object.assign(
      this,
      cacheReport(options, rejected, () => nativeScripts.cacheOfScript(handle)),
    );
  }

  #run(context: Context | undefined, options: RunOptions): unknown {
    validateObject(options, 'options');
    const { timeout, displayErrors = true, breakOnSigint = false } = options;
    if (timeout !== undefined) validateUint32(timeout, 'options.timeout', 1);
    validateBoolean(displayErrors, 'options.displayErrors');
    validateBoolean(breakOnSigint, 'options.breakOnSigint');
    const run = () => {
      const value = nativeScripts.runScript(this.#handle, context?.global);
      context?.settle();
      return value;
    };
    const timed = timeout === undefined ? run : () => runWithin(timeout, run);
    return displayErrors ? markingErrors(timed) : timed();
  }

  runInThisContext(options: RunOptions = {}): unknown {
    return this.#run(undefined, options);
  }

  runInContext(contextifiedObject: object, options: RunOptions = {}): unknown {
    return this.#run(contextOf(contextifiedObject, 'contextifiedObject'), options);
  }

  runInNewContext(contextObject?: object | symbol, options: RunOptions = {}): unknown {
    validateObject(options, 'options');
    const context = createContext(contextObject, {
      name: options.contextName,
      origin: options.contextOrigin,
      codeGeneration: options.contextCodeGeneration,
      microtaskMode: options.microtaskMode,
    });
    return this.runInContext(context, options);
  }

  createCachedData(): Uint8Array {
    return asBuffer(nativeScripts.cacheOfScript(this.#handle));
  }
}
