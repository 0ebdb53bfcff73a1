// Classic scripts. https://html.spec.whatwg.org/multipage/webappapis.html#run-a-classic-script
import { compileScript, nativeScripts, type Origin } from '../../internal/engine/scripts.ts';
import { callPage, type Invoker } from '../loop/calls.ts';
import { nameOfUrl } from '../net/origin.ts';
import { compileWith } from './sources.ts';

const scriptInvoker: Invoker<string> = (url) => ['classic-script', url];

/** Throws what the script throws. */
export function evaluateClassic(source: string, url: string, origin?: Origin): void {
  const compile = (text: string) => compileScript(text, origin ?? [nameOfUrl(url), 0, 0, url]);
  nativeScripts.runScript(compileWith(source, url, compile));
}

export function runClassic(source: string, url: string, origin?: Origin): void {
  callPage(scriptInvoker, url, evaluateClassic, undefined, [source, url, origin]);
}
