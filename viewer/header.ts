import { atStep, type Navigation } from './address.ts';
import { toggleBuiltins } from './keys.ts';
import type { Moment } from './model/moment.ts';
import { NONE, type Recording } from './model/recording.ts';
import type { Panel } from './panels/panel.ts';
import { endingBadge, link } from './panels/pieces.ts';
import { checkbox, icon, iconButton, switcher } from './widgets/controls.ts';
import { el, fill } from './widgets/dom.ts';
import { otherLanguage, say, wordFor, words } from './words/index.ts';

const NOTICE_MS = 2500;

function copyLinkButton(navigation: Navigation): HTMLElement[] {
  const status = el('span', { class: 'toast', role: 'status' });
  const button = iconButton('link', words.copyLink, async () => {
    try {
      await navigator.clipboard.writeText(new URL(navigation.hrefOf({}), location.href).href);
      fill(status, words.copied);
    } catch {
      fill(status, words.notCopied);
    }
    setTimeout(() => fill(status), NOTICE_MS);
  });
  return [button, status];
}

function otherTheme(): string {
  const preferred = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  return (document.documentElement.dataset.theme ?? preferred) === 'dark' ? 'light' : 'dark';
}

function viewSwitcher(view: string, navigation: Navigation): HTMLElement {
  const { both, replay, natural } = words;
  const views = switcher(words.views, { both, replay, natural }, (view) =>
    navigation.jump({ view, call: undefined, line: undefined }),
  );
  views.show(view);
  return views.element;
}

function lossesOf(recording: Recording): string[] {
  const count = recording.droppedBetween(NONE, recording.end);
  const tables = (recording.run.truncated ?? []).map((name) => wordFor(words.tables, name));
  return [
    ...(count > 0 ? [say(words.droppedInAll, { count })] : []),
    ...tables.map((table) => say(words.truncated, { table })),
  ];
}

/** `view` is absent from a trace of one run. */
export function header(
  recording: Recording,
  navigation: Navigation,
  view: string | undefined,
  help: HTMLDialogElement,
): Panel {
  const { command, clock, replay } = recording.run;
  let moment: Moment;
  const builtins = checkbox(words.showBuiltins, () => navigation.go(toggleBuiltins(moment)));
  const losses = lossesOf(recording);
  const lang = otherLanguage();
  const element = el(
    'header',
    {},
    el(
      'div',
      'identity',
      el('span', 'brand', icon('loop'), 'bucle'),
      el('h1', { title: command.join(' ') }, command.join(' ')),
      view !== 'both' && link(navigation, atStep('end'), endingBadge(recording)),
      replay
        ? el('code', { class: 'token', title: replay }, say(words.token, { token: replay }))
        : clock === 'virtual' && el('span', 'badge', words.virtualClock),
    ),
    el(
      'div',
      'settings',
      view !== undefined && viewSwitcher(view, navigation),
      view !== 'both' && builtins.element,
      el(
        'button',
        { class: 'language', lang, click: () => navigation.go({ lang }) },
        words.otherLanguage,
      ),
      iconButton('theme', words.theme, () => navigation.go({ theme: otherTheme() })),
      ...copyLinkButton(navigation),
      iconButton('help', words.help, () => help.showModal()),
    ),
    losses.length > 0 && el('p', { class: 'notice', 'data-tone': 'stopped' }, losses.join(' ')),
  );
  return {
    element,
    show(shown) {
      moment = shown;
      builtins.input.checked = !moment.folded;
    },
  };
}
