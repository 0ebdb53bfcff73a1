// `--enable-source-maps`: stack traces that name the original sources.
import { sourceMapUrls } from '../engine/sources.ts';
import { process } from '../process/object.ts';
import { validateBoolean, validateObject } from '../validate.ts';

export interface CallSite {
  isAsync(): boolean;
  getFileName(): string | null | undefined;
  getLineNumber(): number;
  getColumnNumber(): number;
  getFunctionName(): string | null;
  getEnclosingLineNumber(): number;
  getEnclosingColumnNumber(): number;
}

const lookup = () => load<typeof import('./lookup.ts')>('./lookup.ts');
const engineHooks = Error as { prepareStackTrace?: unknown };
let support = { enabled: false, nodeModules: false, generatedCode: false };

export function isMapped(name: string): boolean {
  const wanted = support.enabled && (support.nodeModules || !name.includes('/node_modules/'));
  return wanted && sourceMapUrls.has(name);
}

function describeFrame(site: CallSite): string {
  const frame = String(site);
  const name = site.getFileName();
  if (!name || !isMapped(name)) return frame;
  const [line, column] = [site.getLineNumber(), site.getColumnNumber()];
  const { originalPosition } = lookup();
  const original = originalPosition(name, line, column);
  if (!original) return frame;
  const place = `${original.file}:${original.line}:${original.column}`;
  const generated = `${name}:${line}:${column}`;
  const moved =
    frame === generated ? `<anonymous> (${place})` : frame.replace(generated, () => place);
  // A minifier renames functions too, and records the name where each begins.
  const running = site.getFunctionName();
  const written = originalPosition(
    name,
    site.getEnclosingLineNumber(),
    site.getEnclosingColumnNumber(),
  )?.name;
  return running && written ? moved.replace(`${running} (`, () => `${written} (`) : moved;
}

function prepareStackTrace(error: Error, sites: CallSite[]): string {
  return [Error.prototype.toString.call(error), ...sites.map(describeFrame)].join('\n    at ');
}

export function getSourceMapsSupport(): typeof support {
  return { ...support };
}

export function setSourceMapsSupport(
  enabled: boolean,
  options: Partial<typeof support> = {},
): void {
  validateBoolean(enabled, 'enabled');
  validateObject(options, 'options');
  const { nodeModules = false, generatedCode = false } = options;
  validateBoolean(nodeModules, 'options.nodeModules');
  validateBoolean(generatedCode, 'options.generatedCode');
  support = { enabled, nodeModules, generatedCode };
  process.sourceMapsEnabled = enabled;
  if (enabled) engineHooks.prepareStackTrace ??= prepareStackTrace;
}
