// How many bits of colour a terminal has, judged from its environment.
import { emitWarning } from '../process/warnings.ts';

export type Env = Record<string, string | undefined>;

const FORCED: Record<string, number> = { '': 4, '1': 4, true: 4, '2': 8, '3': 24 };
const FULL_COLOR_SERVICES = ['CIRCLECI', 'GITEA_ACTIONS', 'GITHUB_ACTIONS'];
const OTHER_SERVICES = ['APPVEYOR', 'BUILDKITE', 'DRONE', 'GITLAB_CI', 'TRAVIS'];
const PROGRAMS: Record<string, number> = { HyperTerm: 24, MacTerm: 24, Apple_Terminal: 8 };
const FULL_COLOR_TERMS = /truecolor|^(mosh|rxvt-unicode-24bit|terminator|xterm-kitty)$/i;
const BASIC_TERMS =
  /ansi|color|linux|direct|^(con\d*x\d|rxvt|screen|xterm|vt100|vt220)|^(eterm|cons25|console|cygwin|dtterm|gnome|hurd|jfbterm|konsole|kterm|mlterm|putty|st)$/i;

let warned = false;

function forcedDepth(env: Env, forced: string): number {
  const overruled = ['NODE_DISABLE_COLORS', 'NO_COLOR'].filter((name) => env[name]);
  if (!Object.hasOwn(FORCED, forced)) return 1;
  if (overruled.length > 0 && !warned) {
    warned = true;
    const names = overruled.join("' and '");
    emitWarning(`The '${names}' env is ignored due to the 'FORCE_COLOR' env being set.`, 'Warning');
  }
  return FORCED[forced];
}

function serviceDepth(env: Env): number | undefined {
  if ('TF_BUILD' in env && 'AGENT_NAME' in env) return 4;
  if ('CI' in env) {
    if (FULL_COLOR_SERVICES.some((name) => name in env)) return 24;
    return OTHER_SERVICES.some((name) => name in env) || env.CI_NAME === 'codeship' ? 8 : 1;
  }
  if (env.TEAMCITY_VERSION === undefined) return undefined;
  const [major, minor] = env.TEAMCITY_VERSION.split('.').map(Number);
  return major > 9 || (major === 9 && minor > 0) ? 4 : 1;
}

function terminalDepth({ TERM = '', TERM_PROGRAM = '', TERM_PROGRAM_VERSION, COLORTERM }: Env) {
  if (TERM_PROGRAM === 'iTerm.app')
    return Number.parseInt(TERM_PROGRAM_VERSION ?? '', 10) > 2 ? 24 : 8;
  if (Object.hasOwn(PROGRAMS, TERM_PROGRAM)) return PROGRAMS[TERM_PROGRAM];
  if (COLORTERM === 'truecolor' || COLORTERM === '24bit' || FULL_COLOR_TERMS.test(TERM)) return 24;
  if (TERM.startsWith('xterm-256')) return 8;
  return BASIC_TERMS.test(TERM) || COLORTERM ? 4 : 1;
}

export function colorDepth(env: Env): number {
  if (env.FORCE_COLOR !== undefined) return forcedDepth(env, env.FORCE_COLOR);
  if (env.NODE_DISABLE_COLORS || env.NO_COLOR || env.TERM === 'dumb') return 1;
  return env.TMUX ? 24 : (serviceDepth(env) ?? terminalDepth(env));
}
