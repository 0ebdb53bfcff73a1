import fs from 'node:fs';

const MICROSECONDS_A_CLOCK_TICK = 10_000;

/** In microseconds, for the children that have ended: the `cutime` and `cstime` of proc_pid_stat(5). */
export function cpuOfChildren() {
  const fields = fs.readFileSync('/proc/self/stat', 'utf8').split(') ').at(-1).split(' ');
  return (Number(fields[13]) + Number(fields[14])) * MICROSECONDS_A_CLOCK_TICK;
}
