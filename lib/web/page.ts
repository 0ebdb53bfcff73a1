// A page's life: it is parsed, the user acts on it, and it ends when nothing is pending.
import { option } from '../internal/launch.ts';
import { basename, dirname } from '../internal/path/posix.ts';
import { EXIT_FAILED, EXIT_WRONG_CALL, exit, quit } from './diagnostics.ts';
import { EventTarget } from './dom/events.ts';
import { document, jsdom } from './dom/jsdom.ts';
import { uncaught } from './errors.ts';
import { readGivenFile } from './given-file.ts';
import { readActions } from './input/actions.ts';
import { play, userWillAct } from './input/play.ts';
import { webLoop } from './loop/native.ts';
import { ORIGIN } from './net/origin.ts';
import { noteNavigation } from './performance/entries.ts';
import { openScope } from './scope.ts';
import './scripts/elements.ts';
import { decode } from './scripts/sources.ts';
import { takeCensus } from './workers/census.ts';

const { realPath } = binding<{ realPath(path: string): string }>('modules');
const { addEventListener } = EventTarget.prototype;
const FASTEST_FRAME_RATE = 1000;

function setFrameRate(): void {
  const given = option('--frame-rate') ?? '60';
  const rate = Number(given);
  if (!(rate >= 1 && rate <= FASTEST_FRAME_RATE)) {
    quit(`--frame-rate must be from 1 to ${FASTEST_FRAME_RATE}, not ${given}`, EXIT_WRONG_CALL);
  }
  webLoop.setFrameInterval(1000 / rate);
}

export function decodeMarkup(bytes: Uint8Array): string {
  document._encoding = jsdom.sniffEncoding(bytes, { defaultEncoding: 'UTF-8' });
  return decode(bytes, document._encoding);
}

function markupOf(file: string, url: string): string {
  const bytes = readGivenFile(file);
  if (/\.[cm]?[jt]sx?$/i.test(file)) {
    const { blankPageFor } = load<typeof import('./blank-page.ts')>('./blank-page.ts');
    return blankPageFor(decode(bytes), url);
  }
  return decodeMarkup(bytes);
}

/** Makes the window ready for its markup. `folder` is the real path that the origin serves. */
export function openPage(url: string, folder: string): void {
  openScope(url, folder);
  for (const name of ['window', 'document', 'location', 'top']) {
    Object.defineProperty(globalThis, name, { configurable: false });
  }
  noteNavigation();
  setFrameRate();
}

export function start(file: string): void {
  if (file === '') quit('the browser host needs a file', EXIT_WRONG_CALL);
  const path = realPath(file);
  const url = `${ORIGIN}/${encodeURIComponent(basename(path))}`;
  openPage(url, dirname(path));
  const actions = readActions();
  const markup = markupOf(file, url);
  addEventListener.call(globalThis, 'pageshow', () => play(actions), { once: true });
  document._startParsingSession().parse(markup);
}

let lastCensus: number | undefined;

/** The loop has run out of work. The page ends once its workers have too. */
export function finish(): void {
  const census = takeCensus();
  if (census === undefined) webLoop.sleep();
  else if (census !== lastCensus) lastCensus = census;
  else if (userWillAct()) webLoop.sleep();
  else exit(uncaught.count > 0 ? EXIT_FAILED : 0);
}
