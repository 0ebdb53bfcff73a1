// Runs `bucle trace`, and turns its tables into rows whose references are resolved.
import assert from 'node:assert/strict';
import { folderWith, run } from './run.mjs';

function rowsOf(table) {
  const columns = Object.entries(table);
  return columns[0][1].map((_, row) =>
    Object.fromEntries(columns.map(([name, cells]) => [name, cells[row]])),
  );
}

/** Throws unless every reference is in range and every thread's steps follow one another. */
function checkShape(run, { steps, tasks }) {
  const isRef = (ref, rows) => Number.isInteger(ref) && ref >= -1 && ref < rows.length;
  const busyUntil = run.threads.map(() => 0);
  steps.forEach((step, row) => {
    assert.ok(isRef(step.task, tasks) && isRef(step.place, run.places.line), `step ${row}`);
    // Times are cut to a tenth of a microsecond.
    assert.ok(step.start + 0.2 >= busyUntil[step.thread], `step ${row} overlaps the last`);
    busyUntil[step.thread] = step.start + step.ran;
    const task = tasks[step.task];
    if (task) assert.ok(task.by < row && task.queued <= row && row <= task.left, `step ${row}`);
  });
  for (const task of tasks) assert.ok(isRef(task.by, steps) && task.queued <= steps.length);
}

/** A place becomes `file:line`, and `shown` has the steps that are not folded. */
export function resolve(run) {
  const [steps, tasks, places] = [run.steps, run.tasks, run.places].map(rowsOf);
  checkShape(run, { steps, tasks });
  const text = (ref) => run.strings[ref];
  const at = (ref) =>
    ref < 0 ? '' : `${run.sources[places[ref].source].name}:${places[ref].line}`;
  for (const task of tasks) {
    const { kind, api, name, from } = task;
    Object.assign(task, { kind: text(kind), api: text(api), name: text(name), from: at(from) });
  }
  steps.forEach((step, row) => {
    Object.assign(step, { row, kind: text(step.kind), phase: text(step.phase), printed: '' });
    Object.assign(step, { name: text(step.name), at: at(step.place), task: tasks[step.task] });
  });
  const output = rowsOf(run.output).map((each) => ({ ...each, at: at(each.place) }));
  for (const each of output) steps[each.step].printed += each.text;
  return {
    ...run,
    end: { ...run.end, at: at(run.end.place ?? -1) },
    steps,
    tasks,
    output,
    changes: rowsOf(run.changes),
    calls: rowsOf(run.calls).map((call) => ({ ...call, name: text(call.name) })),
    shown: steps.filter((step) => !step.builtin),
    named: (name) => steps.find((step) => step.name === name) ?? assert.fail(`no step ${name}`),
  };
}

/** Traces the first of `files`. Resolves to its run, with the process's outcome as `result`. */
export async function traceOf(t, files, options = []) {
  const cwd = folderWith(t, files);
  const result = await run(['trace', '--json', ...options, Object.keys(files)[0]], { cwd });
  assert.notEqual(result.stdout, '', result.stderr);
  const trace = JSON.parse(result.stdout);
  return { ...resolve(trace.run), trace, result, cwd };
}

/** One line for a step: `PHASE KIND NAME PLACE < API PLACE`. */
export function summary({ phase, kind, name, at, task }) {
  const cause = task ? ['<', task.api, task.from] : [];
  return [phase, kind, name, at, ...cause].filter(Boolean).join(' ');
}
