import { ChildProcess } from '../internal/child-process/child.ts';
import { exec, execFile } from '../internal/child-process/exec.ts';
import { fork, spawn } from '../internal/child-process/spawn.ts';
import { execFileSync, execSync, spawnSync } from '../internal/child-process/sync.ts';

export default { ChildProcess, exec, execFile, execFileSync, execSync, fork, spawn, spawnSync };
