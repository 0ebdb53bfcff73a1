// The size of the window's content.
import { fire } from '../dom/events.ts';
import { document, jsdom } from '../dom/jsdom.ts';
import { requestFrame } from '../rendering/request.ts';

let size = { width: 1280, height: 720 };
let reported = size;

export const viewport = (): typeof size => size;
jsdom.environment.getScreenSize = viewport;

export function resizeViewport(width: number, height: number): void {
  size = { width, height };
  document._clearStyleSheetCache();
  requestFrame();
}

export function runResizeSteps(): void {
  const changed = reported.width !== size.width || reported.height !== size.height;
  reported = size;
  if (changed) fire(globalThis, 'resize');
}
