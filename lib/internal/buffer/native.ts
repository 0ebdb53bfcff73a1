// Ranges are a start and an end. Whatever lies past the end of the view is ignored.
type View = ArrayBufferView;
type Read = (view: View, start: number, end: number) => string;
type Write = (view: View, text: string, start: number, end: number) => number;

export const memory = binding<{
  allocate(size: number): ArrayBuffer;
  mayPool(): boolean;
  forbidDetaching(memory: ArrayBuffer): void;
  padding(memory: ArrayBuffer, alignment: number): number;

  compare(left: View, right: View): number;
  copy(source: View, from: number, target: View, to: number, size: number): void;
  swap16(view: View): void;
  swap32(view: View): void;
  swap64(view: View): void;
  findByte(view: View, byte: number, start: number, end: number, forward: boolean): number;
  findBytes(view: View, needle: View, start: number, end: number, forward: boolean): number;
}>('buffer');

export const encodings = binding<
  Record<`read${'Utf8' | 'Latin1' | 'Ascii' | 'Utf16'}`, Read> &
    Record<`write${'Utf8' | 'Latin1' | 'Utf16' | 'Hex' | 'Base64'}`, Write> & {
      utf8Length(text: string): number;
      encodeInto(text: string, room: Uint8Array, unitsRead: Uint32Array): number;
      isAscii(view: View): boolean;
      isUtf8(view: View): boolean;
    }
>('encodings');
