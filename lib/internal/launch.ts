// The command line. Nothing here may be called while a snapshot is made.

export interface Launch {
  execPath: string;
  argv0: string;
  /** The file and its arguments; only arguments with `--eval` or `--print`. */
  args: string[];
  execArgv: string[];
  options: [name: string, value: string][];
}

const native = binding<{ describe(): Launch }>('launch');
let described: Launch | undefined;

export function launch(): Launch {
  described ??= native.describe();
  return described;
}

/** Each value given for an option, by its long name. A switch's value is empty. */
export function optionValues(name: string): string[] {
  return launch()
    .options.filter(([key]) => key === name)
    .map(([, value]) => value);
}

export function option(name: string): string | undefined {
  return optionValues(name).at(-1);
}

export function hasOption(name: string): boolean {
  return option(name) !== undefined;
}
