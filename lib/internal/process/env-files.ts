// `--env-file` and `process.loadEnvFile`. A variable that is set already keeps its value.
import { toPath } from '../fs/arguments.ts';
import { launch } from '../launch.ts';
import { readText } from '../modules/files.ts';
import { writeFully } from '../output.ts';
import type { SystemError } from '../system-error.ts';
import { parseEnv } from '../util/parse-env.ts';
import { env } from './env.ts';
import { reallyExit } from './exit.ts';

const EXIT_INVALID_ARGUMENT = 9;

function addVariables(variables: Record<string, string>): void {
  for (const [name, value] of Object.entries(variables)) {
    if (!Object.hasOwn(env, name)) env[name] = value;
  }
}

export function loadEnvFile(path: unknown): void {
  addVariables(parseEnv(readText(`${toPath(path ?? '.env')}`)));
}

/** A later file overrides an earlier one. */
export function loadEnvFilesOfLaunch(): void {
  const variables: Record<string, string> = Object.create(null);
  for (const [name, path] of launch().options) {
    if (!name.startsWith('--env-file')) continue;
    try {
      Object.assign(variables, parseEnv(readText(path)));
    } catch (error) {
      const { code, message } = error as SystemError;
      if (code === 'ENOENT' && name === '--env-file-if-exists') {
        writeFully(2, `${path} not found. Continuing without it.\n`);
        continue;
      }
      writeFully(2, `bucle: ${name}: ${message}\n`);
      reallyExit(EXIT_INVALID_ARGUMENT);
    }
  }
  addVariables(variables);
}
