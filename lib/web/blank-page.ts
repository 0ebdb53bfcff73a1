// The page in which a lone script runs.
import { nativeScripts } from '../internal/engine/scripts.ts';
import { needsModule } from '../internal/modules/detect.ts';
import { stripTypes } from '../internal/modules/typescript.ts';

function isModule(source: string, url: string): boolean {
  if (/\.m[jt]s$/.test(url)) return true;
  let text = source;
  try {
    if (/\.c?ts$/.test(url)) text = stripTypes(source, url);
    nativeScripts.compileScript(text, [url]);
    return false;
  } catch (error) {
    return needsModule(text, error);
  }
}

export function blankPageFor(source: string, url: string): string {
  const type = isModule(source, url) ? ' type="module"' : '';
  return `<!doctype html><body><script${type} src="${url}"></script>`;
}
