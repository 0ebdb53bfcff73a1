// `DOMException`.
import { invalidThis } from './errors.ts';
import { defineConstants, defineInterface } from './web-interface.ts';

/** The numbered kinds from code 1 on: each one's constant, and its name if it still has one. */
const NUMBERED = [
  ['INDEX_SIZE', 'IndexSize'],
  ['DOMSTRING_SIZE'],
  ['HIERARCHY_REQUEST', 'HierarchyRequest'],
  ['WRONG_DOCUMENT', 'WrongDocument'],
  ['INVALID_CHARACTER', 'InvalidCharacter'],
  ['NO_DATA_ALLOWED'],
  ['NO_MODIFICATION_ALLOWED', 'NoModificationAllowed'],
  ['NOT_FOUND', 'NotFound'],
  ['NOT_SUPPORTED', 'NotSupported'],
  ['INUSE_ATTRIBUTE', 'InUseAttribute'],
  ['INVALID_STATE', 'InvalidState'],
  ['SYNTAX', 'Syntax'],
  ['INVALID_MODIFICATION', 'InvalidModification'],
  ['NAMESPACE', 'Namespace'],
  ['INVALID_ACCESS', 'InvalidAccess'],
  ['VALIDATION'],
  ['TYPE_MISMATCH', 'TypeMismatch'],
  ['SECURITY', 'Security'],
  ['NETWORK', 'Network'],
  ['ABORT', 'Abort'],
  ['URL_MISMATCH', 'URLMismatch'],
  ['QUOTA_EXCEEDED', 'QuotaExceeded'],
  ['TIMEOUT', 'Timeout'],
  ['INVALID_NODE_TYPE', 'InvalidNodeType'],
  ['DATA_CLONE', 'DataClone'],
];

const codes = new Map(NUMBERED.map(([, name], index) => [name && `${name}Error`, index + 1]));

export class DOMException extends Error {
  #name: string;
  #message: string;

  constructor(message: unknown = '', options: unknown = 'Error') {
    const isDictionary = typeof options === 'object' && options !== null;
    const { name = 'Error' } = (isDictionary ? options : { name: options }) as { name?: string };
    const text = `${message}`;
    // The stack is taken afterwards, once there is a name to put in its first line.
    const { stackTraceLimit } = Error;
    Reflect.set(Error, 'stackTraceLimit', 0);
    super(text, isDictionary ? options : undefined);
    Reflect.set(Error, 'stackTraceLimit', stackTraceLimit);
    this.#name = `${name}`;
    this.#message = text;
    Reflect.deleteProperty(this, 'message');
    Error.captureStackTrace(this, new.target);
  }

  // `Error`'s constructor reads the name and the message of an instance that has no fields yet.
  static #checked(value: DOMException): DOMException | undefined {
    if (#name in Object(value)) return value;
    if (Error.isError(value)) return undefined;
    throw invalidThis('DOMException');
  }

  override get name(): string {
    const exception = DOMException.#checked(this);
    return exception ? exception.#name : 'Error';
  }

  override get message(): string {
    const exception = DOMException.#checked(this);
    return exception ? exception.#message : '';
  }

  get code(): number {
    return codes.get(DOMException.#checked(this)?.name ?? '') ?? 0;
  }
}

defineInterface(DOMException);
defineConstants(
  DOMException,
  Object.fromEntries(NUMBERED.map(([constant], index) => [`${constant}_ERR`, index + 1])),
);
