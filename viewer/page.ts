import { type Address, followAddress } from './address.ts';
import type { Trace } from './format.ts';
import { header } from './header.ts';
import { type Controls, helpDialog, pressKey } from './keys.ts';
import { sharedSteps } from './model/parting.ts';
import { Recording } from './model/recording.ts';
import { Transport } from './transport.ts';
import { oneRun, twoRuns } from './views.ts';
import { assign, el } from './widgets/dom.ts';
import { chooseLanguage, words } from './words/index.ts';

interface Layout extends Controls {
  /** What it was built for. */
  key: string;
  show(address: Address): void;
}

/** Shows a trace in `root`, and keeps it in step with the address. */
export function openPage(root: HTMLElement, trace: Trace, first: Address): void {
  const replay = new Recording(trace.run);
  const natural = trace.compare && new Recording(trace.compare);
  const shared = natural && sharedSteps(replay, natural);
  const navigation = followAddress(show);
  let layout: Layout | undefined;

  function build(view: string | undefined, key: string): Layout {
    const recording = view === 'natural' ? natural! : replay;
    const body =
      view === 'both'
        ? twoRuns(replay, natural!, navigation, shared!)
        : oneRun(recording, navigation, shared);
    const { timeline } = body;
    const help = helpDialog();
    const top = header(recording, navigation, view, help);
    const transport = new Transport(navigation);
    const controls = el('div', 'controls', transport.element, timeline?.tools);
    root.replaceChildren(
      top.element,
      body.element,
      el('footer', {}, controls, timeline?.element),
      help,
    );
    return {
      key,
      transport,
      timeline,
      help,
      show(address) {
        const moment = body.show(address);
        top.show(moment);
        transport.show(moment);
      },
    };
  }

  function show(address: Address): void {
    chooseLanguage([address.lang, ...navigator.languages]);
    const theme = ['light', 'dark'].find((name) => name === address.theme);
    assign(document.documentElement, { lang: words.language, 'data-theme': theme });
    const view = natural && (['replay', 'natural'].find((name) => name === address.view) ?? 'both');
    const key = `${view} ${words.language}`;
    if (layout?.key !== key) {
      const focused = buttons().indexOf(document.activeElement as HTMLButtonElement);
      layout?.transport.pause();
      layout = build(view, key);
      // The button that changed the language or the view has been replaced by its like.
      buttons()[focused]?.focus();
    }
    layout.show({ ...address, step: address.step ?? `${(shared ?? 0) + 1}` });
  }

  const buttons = () => [...root.querySelectorAll<HTMLButtonElement>('header button')];
  document.title = `${trace.run.command.join(' ')} · bucle trace`;
  show(first);
  addEventListener('keydown', (event) => pressKey(event, layout!));
}
