// The short path of structured clone. V8's serializer costs about a microsecond at each end
// however small the value, so small plain data is written and read here instead.
//
// Writing runs none of the program's code, so it can give up at any point and leave the value to V8.

const { isPlain, isArray } = binding<{
  isPlain(value: object): boolean;
  isArray(value: object): boolean;
}>('clone');

const UNDEFINED = 0;
const NULL = 1;
const FALSE = 2;
const TRUE = 3;
const INT32 = 4;
const DOUBLE = 5;
const STRING = 6;
const OBJECT = 7;
const ARRAY = 8;

/** Beyond these V8 is as quick, and giving up would waste more. */
const MOST_PROPERTIES = 16;
const MOST_ELEMENTS = 4;
const LONGEST_STRING = 48;
/** Each value has one byte for its type and at most one for its length. */
const LONGEST_VALUE = 2 + LONGEST_STRING;
const GAVE_UP = -1;

/** Holds one message at a time. C++ copies it in and out. */
export const sheet = new ArrayBuffer(LONGEST_VALUE * (1 + 2 * MOST_PROPERTIES));
const bytes = new Uint8Array(sheet);
const view = new DataView(sheet);
const { keys, getOwnPropertyDescriptor, defineProperty, prototype: objectPrototype } = Object;

/** The objects of the value in hand. One that comes twice must stay one object, which V8 sees to. */
const seen: (object | undefined)[] = new Array(MOST_PROPERTIES + 1).fill(undefined);
let seenCount = 0;
let propertiesLeft = 0;

function writeText(text: string, start: number): number {
  const { length } = text;
  if (length > LONGEST_STRING) return GAVE_UP;
  bytes[start] = length;
  let allCodes = 0;
  for (let index = 0; index < length; index++) {
    const code = text.charCodeAt(index);
    allCodes |= code;
    bytes[start + 1 + index] = code;
  }
  return allCodes > 0xff ? GAVE_UP : start + 1 + length;
}

function writeObject(object: object, start: number): number {
  const isList = !isPlain(object);
  if (isList && !(isArray(object) && (object as unknown[]).length <= MOST_ELEMENTS)) return GAVE_UP;
  for (let index = 0; index < seenCount; index++) if (seen[index] === object) return GAVE_UP;
  const names = keys(object);
  propertiesLeft -= names.length;
  if (propertiesLeft < 0) return GAVE_UP;
  if (isList && !isDense(object as unknown[], names)) return GAVE_UP;
  seen[seenCount++] = object;
  bytes[start] = isList ? ARRAY : OBJECT;
  bytes[start + 1] = names.length;
  let at = start + 2;
  for (let index = 0; index < names.length && at !== GAVE_UP; index++) {
    const property = getOwnPropertyDescriptor(object, names[index])!;
    if (property.writable === undefined) return GAVE_UP;
    if (!isList) at = writeText(names[index], at);
    if (at !== GAVE_UP) at = writeValue(property.value, at);
  }
  return at;
}

/** Indexes come first among the names, so no index is missing if the last name is the last one. */
function isDense({ length }: unknown[], names: string[]): boolean {
  return names.length === length && (length === 0 || names[length - 1] === `${length - 1}`);
}

function writeValue(value: unknown, at: number): number {
  if (typeof value === 'number') {
    if ((value | 0) === value && (value !== 0 || 1 / value > 0)) {
      bytes[at] = INT32;
      view.setInt32(at + 1, value, true);
      return at + 5;
    }
    bytes[at] = DOUBLE;
    view.setFloat64(at + 1, value, true);
    return at + 9;
  }
  if (typeof value === 'string') {
    bytes[at] = STRING;
    return writeText(value, at + 1);
  }
  if (value === undefined) bytes[at] = UNDEFINED;
  else if (value === null) bytes[at] = NULL;
  else if (typeof value === 'boolean') bytes[at] = value ? TRUE : FALSE;
  else return typeof value === 'object' ? writeObject(value, at) : GAVE_UP;
  return at + 1;
}

/** Writes `value` on the sheet and returns its length, or a negative number if it is not brief. */
export function writeBrief(value: unknown): number {
  propertiesLeft = MOST_PROPERTIES;
  seenCount = 0;
  const length = writeValue(value, 0);
  while (seenCount > 0) seen[--seenCount] = undefined;
  return length;
}

/** Messages repeat their names and words. Reusing a string spares making it and looking it up. */
const recentTexts: string[] = new Array(256).fill('');
let position = 0;

function isText(text: string, start: number, length: number): boolean {
  if (text.length !== length) return false;
  for (let index = 0; index < length; index++) {
    if (text.charCodeAt(index) !== bytes[start + index]) return false;
  }
  return true;
}

function readText(): string {
  const length = bytes[position];
  const start = position + 1;
  position = start + length;
  if (length === 0) return '';
  const mixed = bytes[start] * 31 + bytes[start + (length >> 1)] * 7 + bytes[position - 1] * 13;
  const slot = (mixed + length) & 0xff;
  if (!isText(recentTexts[slot], start, length)) {
    recentTexts[slot] = Reflect.apply(String.fromCharCode, null, bytes.subarray(start, position));
  }
  return recentTexts[slot];
}

function readObject(): object {
  const object: Record<string, unknown> = {};
  for (let left = bytes[position++]; left > 0; left--) {
    const name = readText();
    const value = readValue();
    // An assignment would call an inherited setter, such as that of `__proto__`.
    if (name in objectPrototype) {
      defineProperty(object, name, { value, writable: true, enumerable: true, configurable: true });
    } else {
      object[name] = value;
    }
  }
  return object;
}

function readArray(): unknown[] {
  const array: unknown[] = [];
  for (let left = bytes[position++]; left > 0; left--) array[array.length] = readValue();
  return array;
}

function readValue(): unknown {
  const type = bytes[position++];
  switch (type) {
    case INT32:
      position += 4;
      return view.getInt32(position - 4, true);
    case DOUBLE:
      position += 8;
      return view.getFloat64(position - 8, true);
    case STRING:
      return readText();
    case OBJECT:
      return readObject();
    case ARRAY:
      return readArray();
    case UNDEFINED:
      return undefined;
    default:
      return type === NULL ? null : type === TRUE;
  }
}

/** The value that is on the sheet. */
export function readBrief(): unknown {
  position = 0;
  return readValue();
}
