// Import maps. https://html.spec.whatwg.org/multipage/webappapis.html#import-maps
import { URL } from '../../internal/url/url.ts';
import { buildAdvice } from './sources.ts';

/** A null address blocks its specifier. */
type Addresses = Map<string, string | null>;

/** By the prefix of the importers that each applies to. The empty one is the top level. */
const scopes = new Map<string, Addresses>();

function asUrl(specifier: string, base: string): string | undefined {
  return URL.parse(specifier, /^\.{0,2}\//.test(specifier) ? base : undefined)?.href;
}

function entriesOf(value: unknown, what: string): [string, unknown][] {
  if (typeof value === 'object' && value && !Array.isArray(value)) return Object.entries(value);
  throw new TypeError(`${what} must be a JSON object.`);
}

/** Earlier maps win over later ones. */
export function addImportMap(text: string, base: string): void {
  const map = JSON.parse(text);
  entriesOf(map, 'An import map');
  const parts = [
    ['', map.imports ?? {}],
    ...entriesOf(map.scopes ?? {}, 'The "scopes" of an import map'),
  ];
  for (const [prefix, imports] of parts) {
    const scope = prefix && URL.parse(prefix, base)?.href;
    if (scope === undefined) continue;
    const addresses: Addresses = scopes.get(scope) ?? new Map();
    scopes.set(scope, addresses);
    for (const [specifier, target] of entriesOf(imports, 'The "imports" of an import map')) {
      const key = asUrl(specifier, base) ?? specifier;
      const address = typeof target === 'string' ? asUrl(target, base) : undefined;
      const fits = address !== undefined && (!key.endsWith('/') || address.endsWith('/'));
      if (!addresses.has(key)) addresses.set(key, fits ? address : null);
    }
  }
}

/** The keys that are `text` or a folder above it, longest first. */
function matching(keys: Iterable<string>, text: string): string[] {
  const fits = (key: string) => key === text || (/(^|\/)$/.test(key) && text.startsWith(key));
  return [...keys].filter(fits).sort((a, b) => b.length - a.length);
}

export function resolveSpecifier(specifier: string, base: string): string {
  const url = asUrl(specifier, base);
  const wanted = url ?? specifier;
  const failed = `Failed to resolve module specifier "${specifier}".`;
  for (const scope of matching(scopes.keys(), base)) {
    const key = matching(scopes.get(scope)!.keys(), wanted).find(Boolean);
    if (key === undefined) continue;
    const address = scopes.get(scope)!.get(key);
    const mapped =
      address && (key === wanted ? address : URL.parse(wanted.slice(key.length), address)?.href);
    if (mapped?.startsWith(address!)) return mapped;
    throw new TypeError(`${failed} The import map's entry for "${key}" blocks it.`);
  }
  if (url) return url;
  throw new TypeError(`${failed} A package needs an import map or a bundle. ${buildAdvice(base)}`);
}
