import type { Address, Navigation } from './address.ts';
import type { Moment } from './model/moment.ts';
import type { Panel } from './panels/panel.ts';
import { iconButton, setIcon } from './widgets/controls.ts';
import { assign, el, fill } from './widgets/dom.ts';
import { say, words } from './words/index.ts';

const STEPS_A_SECOND = [0.5, 1, 2, 5, 20];

/** The buttons and the slider that move through a run. */
export class Transport implements Panel {
  readonly element: HTMLElement;
  readonly #navigation: Navigation;
  readonly #playButton = iconButton('play', words.play, () => this.togglePlay());
  readonly #position = el('span', 'position');
  readonly #slider: HTMLInputElement;
  readonly #speed = el(
    'select',
    { 'aria-label': words.speed },
    ...STEPS_A_SECOND.map((value) =>
      el('option', { value, selected: value === 1 }, say('{value}×', { value })),
    ),
  );
  #moment!: Moment;
  #timer?: number;

  constructor(navigation: Navigation) {
    this.#navigation = navigation;
    this.#slider = el('input', {
      type: 'range',
      'aria-label': words.step,
      input: () => this.move((moment) => moment.addressAt(this.#slider.valueAsNumber)),
    });
    this.#playButton.classList.add('play');
    this.element = el(
      'div',
      { class: 'transport', role: 'group', 'aria-label': words.transport },
      iconButton('first', words.first, () => this.move((moment) => moment.addressAt(0))),
      iconButton('previous', words.previous, () => this.move((moment) => moment.previous())),
      this.#playButton,
      iconButton('next', words.next, () => this.move((moment) => moment.next())),
      iconButton('last', words.last, () => this.move((moment) => moment.addressAt(Infinity))),
      this.#speed,
      this.#slider,
      this.#position,
    );
  }

  show(moment: Moment): void {
    const { recording, path, index, step, isEnd } = moment;
    this.#moment = moment;
    const position = isEnd
      ? words.end
      : say(words.position, { label: recording.label(step), count: `${recording.own.length}` });
    assign(this.#slider, { max: path.length, 'aria-valuetext': position });
    this.#slider.valueAsNumber = index;
    this.#position.style.minWidth = `${2 * `${path.length}`.length + 4}ch`;
    fill(this.#position, position);
  }

  /** A move by hand ends the playing. */
  move(destination: (moment: Moment) => Address): void {
    this.pause();
    this.#navigation.go(destination(this.#moment));
  }

  togglePlay(): void {
    if (this.#timer !== undefined) {
      this.pause();
      return;
    }
    setIcon(this.#playButton, 'pause', words.pause);
    // A screen reader could not keep up with the headline.
    document.body.ariaBusy = 'true';
    this.#playOn(this.#moment.isEnd ? this.#moment.addressAt(0) : this.#moment.next());
  }

  pause(): void {
    if (this.#timer === undefined) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    document.body.ariaBusy = null;
    setIcon(this.#playButton, 'play', words.play);
  }

  #playOn(address: Address): void {
    const delay = 1000 / Number(this.#speed.value);
    this.#timer = setTimeout(() => this.#playOn(this.#moment.next()), delay);
    this.#navigation.go(address);
    if (this.#moment.isEnd) this.pause();
  }
}
