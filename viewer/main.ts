import type { Trace } from './format.ts';

const { run }: Trace = JSON.parse(document.getElementById('trace')!.textContent);
document.title = `${run.command.join(' ')} · bucle trace`;
document.body.appendChild(document.createElement('pre')).textContent = run.output.text.join('');
