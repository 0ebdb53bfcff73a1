// Finds out when a page and all of its workers have run out of work.
//
// A thread with no work gets more only by a message. So the page asks each worker how many it has
// received, and a worker answers only when it has no work, adding the answers of its own workers.
// If two rounds give the same total, nothing happened between them and no message is under way.

/** How many messages this thread has received. */
export const received = { count: 0 };

export interface Member {
  ask(): void;
}

const answers = new Map<Member, number>();
/** Those who have yet to answer, during a round. */
let awaited: Set<Member> | undefined;

export function enrol(member: Member): void {
  answers.set(member, 0);
  received.count++;
}

export function answer(member: Member, count: number): void {
  if (awaited?.delete(member)) answers.set(member, count);
}

export function withdraw(member: Member): void {
  // Its share stays in the total, which must never shrink.
  received.count += (answers.get(member) ?? 0) + 1;
  answers.delete(member);
  awaited?.delete(member);
}

/** Call whenever this thread has no work. Gives the total, or nothing while answers are due. */
export function takeCensus(): number | undefined {
  if (!awaited) {
    awaited = new Set(answers.keys());
    for (const member of awaited) member.ask();
  }
  if (awaited.size > 0) return undefined;
  awaited = undefined;
  return answers.values().reduce((sum, count) => sum + count, received.count);
}
