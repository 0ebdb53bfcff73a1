// What a `<script>` element holds. jsdom decides when it runs, and asks here what to run.
import type { Origin } from '../../internal/engine/scripts.ts';
import { warn } from '../diagnostics.ts';
import { document, hooks } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { reportError } from '../errors.ts';
import { Deferred } from '../loop/deferred.ts';
import { nameOfUrl } from '../net/origin.ts';
import { isOk, request } from '../net/request.ts';
import { runClassic } from './classic.ts';
import { addImportMap } from './import-map.ts';
import {
  createModuleScript,
  fetchGraph,
  fetchImports,
  type ModuleScript,
  runModule,
} from './modules.ts';
import { buildAdvice, decode, warnOfFailedLoad } from './sources.ts';

interface Inline {
  sourceText: string;
  url: string;
  element: ElementImpl;
}

/** Null if it could not be fetched. */
type Runnable = { run(): void } | null;

function originOf({ element, url }: Inline): Origin {
  const { startLine = 1, startCol = 1 } = element.firstChild?.sourceCodeLocation ?? {};
  return [nameOfUrl(url), startLine - 1, startCol - 1, document.baseURLSerialized()];
}

function fetchModule(source: string | Inline, done: (script: Runnable) => void): void {
  const ready = (script: ModuleScript) =>
    done(script.module || script.error ? { run: () => runModule(script, reportError) } : null);
  if (typeof source === 'string') {
    fetchGraph(source, ready);
  } else {
    const base = document.baseURLSerialized();
    fetchImports(createModuleScript(source.sourceText, base, originOf(source)), ready);
  }
}

function fetchClassic(url: string, encoding: string, done: (script: Runnable) => void): void {
  request(url, 'script', (reply) => {
    if (!isOk(reply)) warnOfFailedLoad(reply);
    const charset = /charset=utf-8/i.test(reply.headers['content-type']) ? 'utf-8' : encoding;
    done(isOk(reply) ? { run: () => runClassic(decode(reply.body, charset), reply.url) } : null);
  });
}

Object.assign(Reflect.get(globalThis, 'HTMLScriptElement'), {
  supports: (type: unknown) => ['classic', 'module', 'importmap'].includes(`${type}`),
});

Object.assign(hooks, {
  skipsScript(element: ElementImpl, type: string | null, typeText: string): boolean {
    if (/^text\/(babel|jsx)$/.test(typeText) && !('Babel' in globalThis)) {
      const advice = buildAdvice(element.getAttribute('src') ?? '');
      warn(`a script of type ${typeText} holds JSX, which browsers do not run. ${advice}`);
    }
    if (type === 'importmap') return element.hasAttribute('src');
    return type === null || (type === 'classic' && element.hasAttribute('nomodule'));
  },

  classicScript: (inline: Inline): Runnable => ({
    run: () => runClassic(inline.sourceText, inline.url, originOf(inline)),
  }),

  fetchScript: (source: string | Inline, isModule: boolean, encoding: string) =>
    new Deferred((resolve) => {
      if (isModule) fetchModule(source, resolve);
      else fetchClassic(source as string, encoding, resolve);
    }),

  addImportMap({ sourceText }: Inline): void {
    try {
      addImportMap(sourceText, document.baseURLSerialized());
    } catch (error) {
      reportError(error);
    }
  },
});
