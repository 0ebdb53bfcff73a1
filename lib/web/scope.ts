// What a page and a worker both do as they start.
import { handleImports } from '../internal/engine/scripts.ts';
import { document, jsdom, window } from './dom/jsdom.ts';
import { watchRejections } from './errors.ts';
import { serveFolder } from './net/origin.ts';
import { defineStreamingCompilers } from './net/wasm.ts';
import { importModule } from './scripts/modules.ts';

/** `folder` is the real path of the folder that the origin serves. */
export function openScope(url: string, folder: string): void {
  serveFolder(folder);
  document._URL = window._sessionHistory.currentEntry.url = jsdom.urls.parseURL(url);
  document._clearBaseURLCache();
  watchRejections();
  defineStreamingCompilers();
  handleImports((specifier, referrer, attributes) => {
    const isUrl = typeof referrer === 'string' && /^https?:/.test(referrer);
    return importModule(specifier, isUrl ? referrer : document.baseURLSerialized(), attributes);
  });
}
