// Runs a window's preload script. If it fails, the page still loads.
import { compileBody } from '../../internal/engine/scripts.ts';
import { Module } from '../../internal/modules/commonjs.ts';
import { readTextIfPresent } from '../../internal/modules/files.ts';
import { urlOfPath } from '../../internal/modules/urls.ts';
import { isNativeError } from '../../internal/util/types.ts';
import { warn } from '../../web/diagnostics.ts';
import { reportOf, uncaught } from '../../web/errors.ts';
import { callPage, type Invoker } from '../../web/loop/calls.ts';
import { Source } from '../../web/loop/native.ts';
import { queueTask } from '../../web/loop/tasks.ts';
import { tell } from './link.ts';
import { requireInSandbox } from './node.ts';

const scriptInvoker: Invoker<string> = (path) => ['classic-script', path];

function reportFailure(path: string, error: unknown): void {
  warn(`unable to load the preload script ${path}`);
  uncaught.escalate(reportOf(error, 'Uncaught'));
  tell(['preloadError', isNativeError(error) ? error : new Error('The preload script threw')]);
}

function runInSandbox(path: string): void {
  const source = readTextIfPresent(path);
  if (source === undefined) throw new Error(`There is no such file: ${path}`);
  const module = { exports: {} };
  compileBody(source, path, ['require', 'module', 'exports'])(
    requireInSandbox,
    module,
    module.exports,
  );
}

async function runModule(path: string): Promise<void> {
  type Loader = typeof import('../../internal/modules/esm/loader.ts');
  const { evaluateGraph, loadGraph } = load<Loader>('../../internal/modules/esm/loader.ts');
  await evaluateGraph(loadGraph(urlOfPath(path)));
}

/** Calls `done` with an empty stack, once the script has finished. */
export function runPreload(path: string, sandbox: boolean, done: () => void): void {
  const isModule = !sandbox && path.endsWith('.mjs');
  const run = () => {
    try {
      if (sandbox) runInSandbox(path);
      else if (!isModule) Module._load(path, null);
      else {
        runModule(path)
          .catch((error) => reportFailure(path, error))
          .then(() => queueTask(Source.dom, 'preload', done));
      }
    } catch (error) {
      reportFailure(path, error);
    }
  };
  callPage(scriptInvoker, path, run, undefined, []);
  if (!isModule) done();
}
