// `<link rel=preload>` and `modulepreload`, which tell the page whether the file is there.
import { fire } from '../dom/events.ts';
import { hooks } from '../dom/jsdom.ts';
import type { ElementImpl } from '../dom/types.ts';
import { isOk, request, resolveUrl } from './request.ts';

Object.assign(hooks, {
  preload(link: ElementImpl): void {
    const [rel, href] = [link.getAttribute('rel') ?? '', link.getAttribute('href')];
    const url = link.isConnected && href && /\b(module)?preload\b/i.test(rel) && resolveUrl(href);
    if (url) request(url, 'link', (reply) => fire(link, isOk(reply) ? 'load' : 'error'));
  },
});
