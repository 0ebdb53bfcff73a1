/** First in, first out, in constant time at both ends: a ring that doubles when it is full. */
export class Queue<Item> {
  declare length: number;
  declare private head: number;
  declare private ring: (Item | undefined)[];

  constructor() {
    this.length = 0;
    this.head = 0;
    this.ring = [undefined, undefined, undefined, undefined];
  }

  at(index: number): Item {
    return this.ring[(this.head + index) & (this.ring.length - 1)]!;
  }

  push(item: Item): void {
    if (this.length === this.ring.length) this.grow();
    this.ring[(this.head + this.length++) & (this.ring.length - 1)] = item;
  }

  unshift(item: Item): void {
    if (this.length === this.ring.length) this.grow();
    this.head = (this.head - 1) & (this.ring.length - 1);
    this.ring[this.head] = item;
    this.length++;
  }

  shift(): Item | undefined {
    if (this.length === 0) return undefined;
    const item = this.ring[this.head];
    this.ring[this.head] = undefined;
    this.head = (this.head + 1) & (this.ring.length - 1);
    this.length--;
    return item;
  }

  toArray(): Item[] {
    const items: Item[] = [];
    for (let index = 0; index < this.length; index++) items.push(this.at(index));
    return items;
  }

  private grow(): void {
    const ring = new Array<Item | undefined>(this.length * 2).fill(undefined);
    for (let index = 0; index < this.length; index++) ring[index] = this.at(index);
    this.ring = ring;
    this.head = 0;
  }
}
