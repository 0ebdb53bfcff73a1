import { clamp, range } from '../model/search.ts';
import { assign, el } from './dom.ts';

interface Options {
  label: string;
  /** Makes the list one from which a row is chosen, by a click or by the up and down keys. */
  choose?(index: number, isClick: boolean): void;
}

export interface Rows {
  length: number;
  /** The row to keep in sight. */
  current: number;
  /** All that can change about a row. It is made anew only when this does. */
  stateOf(index: number): unknown[];
  render(index: number): HTMLElement;
}

const SPARE_ROWS = 3;
let lists = 0;

/** Rows of one height, of which only those in sight exist. */
export class LongList {
  readonly element: HTMLElement;
  readonly #rows = el('div', { class: 'rows', role: 'none' });
  readonly #id = `list-${++lists}`;
  readonly #choose: Options['choose'];
  #shown?: Rows;
  #drawn = new Map<number, { state: string; element: HTMLElement }>();
  #wasTabbedTo = false;
  // Measured when the size changes, so that stepping need not wait for a layout to read them.
  #rowHeight = 0;
  #height = 0;
  #top = 0;

  constructor({ label, choose }: Options) {
    this.#choose = choose;
    this.element = el(
      'div',
      {
        class: 'long-list',
        tabindex: 0,
        role: choose ? 'listbox' : 'group',
        'aria-label': label,
        keydown: (event: KeyboardEvent) => this.#press(event),
        focus: () => {
          this.#wasTabbedTo = this.element.matches(':focus-visible');
        },
        scroll: () => {
          this.#top = this.element.scrollTop;
          this.#draw();
        },
      },
      this.#rows,
    );
    new ResizeObserver(() => {
      this.#rowHeight = Number.parseFloat(getComputedStyle(this.element).lineHeight);
      this.#height = this.element.clientHeight;
      this.#reveal();
    }).observe(this.element);
  }

  /** Makes room for the numbers that begin the rows, of which `widest` is the longest. */
  alignNumbers(widest: number): void {
    this.element.style.setProperty('--digits', `${`${widest}`.length}`);
  }

  show(rows: Rows): void {
    this.#shown = rows;
    this.#reveal();
  }

  #reveal(): void {
    const row = this.#rowHeight;
    if (!row || !this.#shown) return;
    const { length, current } = this.#shown;
    const top = current * row;
    const margin = clamp((this.#height - 2 * row) / 4, 0, 2 * row);
    const before = this.#top;
    const nearest = clamp(before, top + row + margin - this.#height, top - margin);
    const wanted = Math.abs(nearest - before) > 2 * row ? top - (this.#height - row) / 2 : nearest;
    const wholeRows = Math.ceil(clamp(wanted, 0, length * row - this.#height) / row) * row;
    if (wanted !== before || wholeRows < before) this.#top = Math.min(wholeRows, Math.max(top, 0));
    this.#draw();
    // Scrolling forces a layout, so it waits until every panel has drawn.
    if (this.#top !== before) queueMicrotask(() => this.element.scrollTo({ top: this.#top }));
  }

  #draw(): void {
    const { length, current, stateOf } = this.#shown!;
    const row = this.#rowHeight;
    const begin = clamp(Math.floor(this.#top / row) - SPARE_ROWS, 0, length);
    const end = Math.min(Math.ceil((this.#top + this.#height) / row) + SPARE_ROWS, length);
    const before = this.#drawn;
    this.#drawn = new Map();
    let previous: HTMLElement | undefined;
    for (const index of range(begin, end)) {
      const state = `${length} ${stateOf(index)}`;
      const kept = before.get(index);
      const drawn = kept?.state === state ? kept : { state, element: this.#row(index) };
      if (drawn === kept) before.delete(index);
      else if (previous) previous.after(drawn.element);
      else this.#rows.prepend(drawn.element);
      this.#drawn.set(index, drawn);
      previous = drawn.element;
    }
    for (const { element } of before.values()) element.remove();
    this.#rows.style.paddingTop = `${begin * row}px`;
    // The spare part of a row at the end lets the list scroll by whole rows to its last.
    this.#rows.style.height = `${length * row + (this.#height % row)}px`;
    const active = this.#choose && this.#drawn.get(current)?.element.id;
    assign(this.element, { 'aria-activedescendant': active });
  }

  #row(index: number): HTMLElement {
    const { length, render } = this.#shown!;
    const row = render(index);
    if (!this.#choose) return row;
    assign(row, {
      id: `${this.#id}-${index}`,
      role: 'option',
      'aria-posinset': index + 1,
      'aria-setsize': length,
      // A drag that selects text to copy also ends in a click.
      click: () => getSelection()!.isCollapsed && this.#choose!(index, true),
    });
    return row;
  }

  #press(event: KeyboardEvent): void {
    const { scrollWidth, clientWidth } = this.element;
    // Without a mouse, these keys are the only way to the end of a long line.
    const scrolls = this.#wasTabbedTo && scrollWidth > clientWidth;
    if (scrolls && ['ArrowLeft', 'ArrowRight'].includes(event.key)) event.stopPropagation();
    const move = { ArrowUp: -1, ArrowDown: 1, Enter: 0 }[event.key];
    const { length, current } = this.#shown!;
    if (move === undefined || !this.#choose || length === 0) return;
    event.preventDefault();
    this.#choose(clamp(current + move, 0, length - 1), false);
  }
}
