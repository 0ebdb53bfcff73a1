export const nativeProcess = binding<{
  /** Ends this thread's program as soon as JavaScript next checks for interrupts. */
  stop(code: number): void;
  abort(): never;
  cwd(): string | number;
  chdir(path: string): number;
  memoryUsage(): Record<string, number>;
  resourceUsage(thisThread: boolean): Record<string, number>;
  ids(): Record<'pid' | 'ppid' | 'uid' | 'euid' | 'gid' | 'egid', number> & { groups: number[] };
  umask(mask?: number): number;
  availableMemory(): number;
  constrainedMemory(): number;
}>('process');
