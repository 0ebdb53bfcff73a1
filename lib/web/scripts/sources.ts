// From a reply to the JavaScript that it holds, and what to say when it holds something else.
import { TextDecoder } from '../../internal/encoding/text-decoder.ts';
import { basename } from '../../internal/path/posix.ts';
import { warn } from '../diagnostics.ts';
import { jsdom } from '../dom/jsdom.ts';
import { nameOfUrl, type WholeReply } from '../net/origin.ts';
import { problemOf } from '../net/request.ts';

export function decode(bytes: Uint8Array, encoding: string | null = null): string {
  const label = jsdom.encodings.getBOMEncoding(bytes) ?? encoding ?? 'utf-8';
  return new TextDecoder(label).decode(bytes);
}

export function buildAdvice(url: string): string {
  const name = basename(nameOfUrl(url));
  const entry = /\.html?$|^$/i.test(name) ? 'app.jsx' : name;
  const jsx = entry.endsWith('.js') ? '--loader:.js=jsx --jsx=automatic' : '--jsx=automatic';
  const output = `${entry.replace(/\.\w+$/, '')}.bundle.js`;
  return `Build it first: npx esbuild ${entry} --bundle ${jsx} --outfile=${output}`;
}

export function warnOfFailedLoad(reply: WholeReply): void {
  warn(`cannot load ${nameOfUrl(reply.url)}: ${problemOf(reply)}`);
}

/** Compiles `source`, which may be TypeScript. A fault that JSX would explain says so. */
export function compileWith<Code>(source: string, url: string, compile: (text: string) => Code) {
  const name = nameOfUrl(url);
  const advise = (error: SyntaxError) => {
    warn(`${name} seems to hold JSX, which browsers do not run. ${buildAdvice(url)}`);
    return error;
  };
  if (name.endsWith('.tsx')) throw advise(new SyntaxError("Unexpected token '<'"));
  const typescript = () =>
    load<typeof import('../../internal/modules/typescript.ts')>(
      '../../internal/modules/typescript.ts',
    );
  try {
    return compile(/\.m?ts$/.test(name) ? typescript().stripTypes(source, name) : source);
  } catch (error) {
    const isJsx = name.endsWith('.jsx') || (error as Error).message === "Unexpected token '<'";
    throw isJsx ? advise(error as SyntaxError) : error;
  }
}
