// Rewrites a source so that each function reports its calls. Text is only ever inserted, and never
// a line break, so every line keeps its number.
import type { SourceKind } from '../engine/sources.ts';

/** A global function that takes what `Label` returns, and gives an `Activation` of calls.ts. */
export const ENTER = '__bucleEnter';
const CALL = '__bucleCall';

/** Lines and columns count from 1. */
export interface Position {
  line: number;
  column: number;
}

export interface Insertion extends Position {
  offset: number;
  text: string;
}

/** The arguments of `ENTER` for one function, as source text. */
export type Label = (name: string, position: Position) => string;

/** As much of acorn's nodes as is used here. */
interface Node {
  type: string;
  start: number;
  end: number;
  loc: Record<'start' | 'end', Position>;
  name?: string;
  value?: unknown;
  directive?: string;
  await?: boolean;
  computed?: boolean;
  id?: Node | null;
  key?: Node;
  left?: Node;
  right?: Node;
  property?: Node;
  argument?: Node | null;
  finalizer?: Node | null;
  body?: Node | Node[];
}

const acorn = load<{ parse(source: string, options: object): Node }>('acorn');
const isNode = (value: unknown): value is Node => typeof (value as Node)?.type === 'string';
const isFunction = (node: Node) => node.type.includes('Function');

function nameIn(node: Node | null | undefined): string {
  if (node?.type === 'MemberExpression') return node.computed ? '' : nameIn(node.property);
  if (node?.type === 'PrivateIdentifier') return `#${node.name}`;
  return node?.type === 'Literal' ? String(node.value) : (node?.name ?? '');
}

function nameOf(node: Node, parent: Node): string {
  if (node.id) return nameIn(node.id);
  if (parent.key) return parent.computed ? '' : nameIn(parent.key);
  if (parent.type === 'VariableDeclarator') return nameIn(parent.id);
  return parent.type.startsWith('Assignment') ? nameIn(parent.left) : '';
}

class Instrumenter {
  /** From left to right, once sorted by offset: ties keep the order in which they were made. */
  readonly insertions: Insertion[] = [];
  readonly #label: Label;

  constructor(label: Label) {
    this.#label = label;
  }

  /** `inside` counts characters into the node, from the edge that is named. */
  #insert(node: Node, edge: 'start' | 'end', text: string, inside = 0): void {
    const shift = edge === 'start' ? inside : -inside;
    const { line, column } = node.loc[edge];
    this.insertions.push({ offset: node[edge] + shift, line, column: column + 1 + shift, text });
  }

  #children(node: Node, inFunction: boolean, except?: Node): void {
    for (const child of Object.values(node).flat()) {
      if (isNode(child) && child !== except) this.visit(child, node, inFunction);
    }
  }

  #wrap(node: Node, parent: Node, before: string, after: string): void {
    this.#insert(node, 'start', before);
    this.visit(node, parent, true);
    this.#insert(node, 'end', after);
  }

  // `using` leaves the body's scope as it was, where a `try` block would change its declarations.
  #function(node: Node, parent: Node): void {
    const body = node.body as Node;
    const { line, column } = node.loc.start;
    const label = this.#label(nameOf(node, parent), { line, column: column + 1 });
    const enter = `using ${CALL}=${ENTER}(${label});`;
    this.#children(node, false, body);
    if (body.type !== 'BlockStatement') {
      this.#wrap(body, node, `{${enter}return(`, ')}');
      return;
    }
    const directive = (body.body as Node[]).findLast((statement) => statement.directive);
    if (directive) this.#insert(directive, 'end', `;${enter}`);
    else this.#insert(body, 'start', enter, 1);
    this.#children(body, true);
  }

  #suspension(node: Node): void {
    this.#insert(node, 'start', ` ${CALL}.back(`);
    if (node.argument) this.#wrap(node.argument, node, ` ${CALL}.away(`, ')');
    else this.#insert(node, 'end', ` ${CALL}.away()`);
    this.#insert(node, 'end', ')');
  }

  #asyncLoop(node: Node, parent: Node): void {
    this.visit(node.left!, node, true);
    this.#wrap(node.right!, node, ` ${CALL}.away(`, ')');
    this.#wrap(node.body as Node, node, `{using ${CALL}Turn=${CALL}.turn();`, '}');
    if (parent.type === 'BlockStatement') this.#insert(node, 'end', `;${CALL}.back();`);
  }

  visit(node: Node, parent: Node, inFunction: boolean): void {
    if (isFunction(node)) {
      this.#function(node, parent);
    } else if (inFunction && (node.type === 'AwaitExpression' || node.type === 'YieldExpression')) {
      this.#suspension(node);
    } else if (inFunction && node.type === 'ForOfStatement' && node.await) {
      this.#asyncLoop(node, parent);
    } else {
      // A rejected `await` goes on in one of these.
      const recovers =
        parent.finalizer === node || (parent.type === 'CatchClause' && parent.body === node);
      if (inFunction && recovers) this.#insert(node, 'start', `${CALL}.back();`, 1);
      this.#children(node, inFunction);
    }
  }
}

/** Empty if the source has a syntax error, which is then the engine's to report. */
export function insertionsFor(source: string, kind: SourceKind, label: Label): Insertion[] {
  let program: Node;
  try {
    const options = { ecmaVersion: 'latest', sourceType: kind, locations: true };
    program = acorn.parse(source, { ...options, preserveParens: true });
  } catch {
    return [];
  }
  const instrumenter = new Instrumenter(label);
  instrumenter.visit(program, program, false);
  return instrumenter.insertions.sort((left, right) => left.offset - right.offset);
}
