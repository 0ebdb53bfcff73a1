import { clamp, range } from '../model/search.ts';
import { assign, el, fill } from './dom.ts';

interface Options {
  label: string;
  /** Makes the list one from which a row is chosen, by a click or by the up and down keys. */
  choose?(index: number, isClick: boolean): void;
}

const SPARE_ROWS = 3;
let lists = 0;

/** Rows of one height, of which only those in sight exist. */
export class LongList {
  readonly element: HTMLElement;
  readonly #rows = el('div', { class: 'rows', role: 'none' });
  readonly #id = `list-${++lists}`;
  readonly #choose: Options['choose'];
  #length = 0;
  #current = 0;
  #render?: (index: number) => HTMLElement;
  #drawn = '';
  #begin = 0;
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

  /** Draws the rows anew, with row `current` in sight. */
  show(length: number, current: number, render: (index: number) => HTMLElement): void {
    this.#length = length;
    this.#current = current;
    this.#render = render;
    this.#reveal();
  }

  #reveal(): void {
    const row = this.#rowHeight;
    if (!row) return;
    const top = this.#current * row;
    const margin = clamp((this.#height - 2 * row) / 4, 0, 2 * row);
    const before = this.#top;
    const nearest = clamp(before, top + row + margin - this.#height, top - margin);
    const wanted = Math.abs(nearest - before) > 2 * row ? top - (this.#height - row) / 2 : nearest;
    const wholeRows = Math.ceil(clamp(wanted, 0, this.#length * row - this.#height) / row) * row;
    if (wanted !== before || wholeRows < before) this.#top = Math.min(wholeRows, Math.max(top, 0));
    this.#drawn = '';
    this.#draw();
    // Scrolling forces a layout, so it waits until every panel has drawn.
    if (this.#top !== before) queueMicrotask(() => this.element.scrollTo({ top: this.#top }));
  }

  #draw(): void {
    const row = this.#rowHeight;
    const begin = clamp(Math.floor(this.#top / row) - SPARE_ROWS, 0, this.#length);
    const end = Math.min(Math.ceil((this.#top + this.#height) / row) + SPARE_ROWS, this.#length);
    if (!this.#render || this.#drawn === `${begin} ${end}`) return;
    this.#drawn = `${begin} ${end}`;
    const rows = range(begin, end).map((index) => this.#row(index));
    this.#rows.style.paddingTop = `${begin * row}px`;
    // The spare part of a row at the end lets the list scroll by whole rows to its last.
    this.#rows.style.height = `${this.#length * row + (this.#height % row)}px`;
    // Each row that stays is kept in line with its new self, so that it need not be laid out again.
    const shift = begin - this.#begin;
    this.#begin = begin;
    for (const gone of [...this.#rows.children].slice(0, Math.max(shift, 0))) gone.remove();
    this.#rows.prepend(...rows.slice(0, Math.max(-shift, 0)));
    fill(this.#rows, ...rows);
    const active = this.#choose && rows[this.#current - begin]?.id;
    assign(this.element, { 'aria-activedescendant': active });
  }

  #row(index: number): HTMLElement {
    const row = this.#render!(index);
    if (!this.#choose) return row;
    assign(row, {
      id: `${this.#id}-${index}`,
      role: 'option',
      'aria-posinset': index + 1,
      'aria-setsize': this.#length,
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
    if (move === undefined || !this.#choose || this.#length === 0) return;
    event.preventDefault();
    this.#choose(clamp(this.#current + move, 0, this.#length - 1), false);
  }
}
