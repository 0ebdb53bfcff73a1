// Type checks that prototypes, tags and other realms cannot fool.
type Is<T> = (value: unknown) => value is T;
type Check = (value: unknown) => boolean;

const native = binding<{
  isArgumentsObject: Is<IArguments>;
  isArrayBuffer: Is<ArrayBuffer>;
  isAsyncFunction: Check;
  isBigIntObject: Check;
  isBooleanObject: Check;
  isDate: Is<Date>;
  isExternal: Check;
  isGeneratorFunction: Check;
  isGeneratorObject: Is<Generator>;
  isMap: Is<Map<unknown, unknown>>;
  isMapIterator: Check;
  isModuleNamespaceObject: Check;
  isNativeError: Is<Error>;
  isNumberObject: Check;
  isPromise: Is<Promise<unknown>>;
  isProxy: Check;
  isRegExp: Is<RegExp>;
  isSet: Is<Set<unknown>>;
  isSetIterator: Check;
  isSharedArrayBuffer: Is<SharedArrayBuffer>;
  isStringObject: Check;
  isSymbolObject: Check;
  isWeakMap: Is<WeakMap<object, unknown>>;
  isWeakSet: Is<WeakSet<object>>;
}>('types');

export const {
  isArgumentsObject,
  isArrayBuffer,
  isAsyncFunction,
  isBigIntObject,
  isBooleanObject,
  isDate,
  isExternal,
  isGeneratorFunction,
  isGeneratorObject,
  isMap,
  isMapIterator,
  isModuleNamespaceObject,
  isNativeError,
  isNumberObject,
  isPromise,
  isProxy,
  isRegExp,
  isSet,
  isSetIterator,
  isSharedArrayBuffer,
  isStringObject,
  isSymbolObject,
  isWeakMap,
  isWeakSet,
} = native;

export const isAnyArrayBuffer = (value: unknown): value is ArrayBufferLike =>
  isArrayBuffer(value) || isSharedArrayBuffer(value);

export const isBoxedPrimitive: Check = (value) =>
  isNumberObject(value) ||
  isStringObject(value) ||
  isBooleanObject(value) ||
  isBigIntObject(value) ||
  isSymbolObject(value);

export const isArrayBufferView: Is<ArrayBufferView> = ArrayBuffer.isView;

const typedArrayName: (value: unknown) => string | undefined = Function.prototype.call.bind(
  Object.getOwnPropertyDescriptor(Object.getPrototypeOf(Uint8Array.prototype), Symbol.toStringTag)!
    .get!,
);

export const isTypedArray = (value: unknown): value is Uint8Array =>
  typedArrayName(value) !== undefined;
export const isDataView = (value: unknown): value is DataView =>
  isArrayBufferView(value) && !isTypedArray(value);

const named =
  <T>(name: string) =>
  (value: unknown): value is T =>
    typedArrayName(value) === name;

export const isUint8Array = (value: unknown): value is Uint8Array =>
  typedArrayName(value) === 'Uint8Array';
export const isUint8ClampedArray = named<Uint8ClampedArray>('Uint8ClampedArray');
export const isUint16Array = named<Uint16Array>('Uint16Array');
export const isUint32Array = named<Uint32Array>('Uint32Array');
export const isInt8Array = named<Int8Array>('Int8Array');
export const isInt16Array = named<Int16Array>('Int16Array');
export const isInt32Array = named<Int32Array>('Int32Array');
export const isFloat16Array = named<Float16Array>('Float16Array');
export const isFloat32Array = named<Float32Array>('Float32Array');
export const isFloat64Array = named<Float64Array>('Float64Array');
export const isBigInt64Array = named<BigInt64Array>('BigInt64Array');
export const isBigUint64Array = named<BigUint64Array>('BigUint64Array');
