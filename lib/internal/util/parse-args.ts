import { codedError, invalidArgType, invalidArgValue } from '../errors.ts';
import { hasOption } from '../launch.ts';
import { process } from '../process/object.ts';
import { validateArray, validateBoolean, validateObject, validateString } from '../validate.ts';

interface Option {
  type: 'string' | 'boolean';
  short?: string;
  multiple?: boolean;
  default?: unknown;
}
type Options = Map<string, Option>;

interface OptionToken {
  kind: 'option';
  name: string;
  rawName: string;
  index: number;
  value: string | undefined;
  inlineValue: boolean | undefined;
}
type Token =
  | OptionToken
  | { kind: 'positional'; index: number; value: string }
  | { kind: 'option-terminator'; index: number };

/** A copy that inherits nothing, so that a polluted prototype cannot change the parse. */
const ownPart = <T>(object: T): T => Object.assign(Object.create(null), object);
const refuse = (code: string, message: string) =>
  codedError(TypeError, `ERR_PARSE_ARGS_${code}`, message);

function readOption(name: string, given: unknown): Option {
  const path = `options.${name}`;
  validateObject(given, path);
  const option = ownPart(given as Option);
  const { type, short, multiple } = option;
  if (type !== 'string' && type !== 'boolean') {
    throw invalidArgType(`${path}.type`, "('string|boolean')", type);
  }
  if ('short' in option) {
    validateString(short, `${path}.short`);
    if (short.length !== 1)
      throw invalidArgValue(`${path}.short`, short, 'must be a single character');
  }
  if ('multiple' in option) validateBoolean(multiple, `${path}.multiple`);
  if (option.default === undefined) return option;
  const check = (value: unknown, where: string) => {
    if (typeof value !== type) throw invalidArgType(`${path}.default${where}`, type, value);
  };
  if (multiple) {
    validateArray(option.default, `${path}.default`);
    for (const [index, value] of option.default.entries()) check(value, `[${index}]`);
  } else check(option.default, '');
  return option;
}

function tokenize(args: string[], options: Options): Token[] {
  const tokens: Token[] = [];
  let index = 0;
  let terminated = false;
  const takesValue = (name: string) => options.get(name)?.type === 'string';
  const addOption = (name: string, rawName: string, inline?: string) => {
    const at = index;
    const follows = inline === undefined && takesValue(name) && args[index + 1] != null;
    const value = follows ? args[++index] : inline;
    const inlineValue = value === undefined ? undefined : !follows;
    tokens.push({ kind: 'option', name, rawName, index: at, value, inlineValue });
  };
  const addShortOptions = (arg: string) => {
    for (let at = 1; at < arg.length; at++) {
      const name = options.entries().find(([, { short }]) => short === arg[at])?.[0] ?? arg[at];
      if (takesValue(name)) return addOption(name, `-${arg[at]}`, arg.slice(at + 1) || undefined);
      addOption(name, `-${arg[at]}`);
    }
  };
  for (; index < args.length; index++) {
    const arg = args[index];
    if (terminated || arg.length < 2 || arg[0] !== '-') {
      tokens.push({ kind: 'positional', index, value: arg });
    } else if (arg === '--') {
      tokens.push({ kind: 'option-terminator', index });
      terminated = true;
    } else if (arg[1] !== '-') addShortOptions(arg);
    else {
      const equals = arg.indexOf('=', 3);
      const rawName = equals < 0 ? arg : arg.slice(0, equals);
      addOption(rawName.slice(2), rawName, equals < 0 ? undefined : arg.slice(equals + 1));
    }
  }
  return tokens;
}

function checkUse(token: OptionToken, name: string, option: Option): void {
  const { rawName, value } = token;
  const spelling = `${option.short ? `-${option.short}, ` : ''}--${name}`;
  const invalid = (message: string) => refuse('INVALID_OPTION_VALUE', message);
  if (option.type === 'boolean') {
    if (value !== undefined) throw invalid(`Option '${spelling}' does not take an argument`);
    return;
  }
  if (typeof value !== 'string') throw invalid(`Option '${spelling} <value>' argument missing`);
  if (token.inlineValue || value.length < 2 || value[0] !== '-') return;
  const example = `'--${name}=-XYZ'${rawName.startsWith('--') ? '' : ` or '${rawName}-XYZ'`}`;
  throw invalid(
    `Option '${rawName}' argument is ambiguous.\n` +
      `Did you forget to specify the option argument for '${rawName}'?\n` +
      `To specify an option argument starting with a dash use ${example}.`,
  );
}

function unknownOption(rawName: string, allowPositionals: boolean): Error {
  const advice =
    ". To specify a positional argument starting with a '-', place it at the end of the command " +
    `after '--', as in '-- ${JSON.stringify(rawName)}`;
  return refuse('UNKNOWN_OPTION', `Unknown option '${rawName}'${allowPositionals ? advice : ''}`);
}

export function parseArgs(given: Record<string, unknown> = {}) {
  const config = ownPart(given);
  const args =
    config.args ?? process.argv.slice(hasOption('--eval') || hasOption('--print') ? 1 : 2);
  validateArray(args, 'args');
  const flag = (name: string, fallback: boolean) => {
    const value = config[name] ?? fallback;
    validateBoolean(value, name);
    return value;
  };
  const strict = flag('strict', true);
  const allowPositionals = flag('allowPositionals', !strict);
  const wantsTokens = flag('tokens', false);
  const allowNegative = flag('allowNegative', false);
  const described = config.options ?? {};
  validateObject(described, 'options');
  const options: Options = new Map(
    Object.entries(described).map(([name, option]) => [name, readOption(name, option)]),
  );

  const tokens = tokenize(args as string[], options);
  const values: Record<string, unknown> = Object.create(null);
  const positionals: string[] = [];
  for (const token of tokens) {
    if (token.kind === 'positional') {
      if (!allowPositionals) {
        const problem = `Unexpected argument '${token.value}'. This command does not take positional arguments`;
        throw refuse('UNEXPECTED_POSITIONAL', problem);
      }
      positionals.push(token.value);
    }
    if (token.kind !== 'option') continue;
    const negated = allowNegative && token.name.startsWith('no-') && token.value === undefined;
    const name = negated ? token.name.slice(3) : token.name;
    if (strict) {
      const option = options.get(token.name) ?? options.get(name);
      if (!option || (!options.has(token.name) && option.type !== 'boolean')) {
        throw unknownOption(token.rawName, allowPositionals);
      }
      checkUse(token, name, option);
    }
    token.name = name;
    if (name === '__proto__') continue;
    const value = token.value ?? !negated;
    if (!options.get(name)?.multiple) values[name] = value;
    else if (name in values) (values[name] as unknown[]).push(value);
    else values[name] = [value];
  }
  for (const [name, option] of options) {
    if (option.default !== undefined && name !== '__proto__') values[name] ??= option.default;
  }
  return { values, positionals, ...(wantsTokens && { tokens }) };
}
