// What the document's style sheets say about transitions and animations.
import { document, wrapperOf } from '../dom/jsdom.ts';

interface Style extends Iterable<string> {
  getPropertyValue(name: string): string;
}

/** Any rule or sheet, as a page sees it. */
interface Rule {
  cssRules?: Iterable<Rule>;
  styleSheet?: Rule | null;
  selectorText?: string;
  name?: string;
  keyText?: string;
  style?: Style;
  findRule?: unknown;
}

export interface MotionRules {
  /** Matches every element that may have a transition or an animation. Empty if there is none. */
  selector: string;
  keyframes: Map<string, Rule>;
}

let known: MotionRules | undefined;

export function forgetMotionRules(): void {
  known = undefined;
}

export function motionRules(): MotionRules {
  if (known) return known;
  const selectors = new Set<string>();
  const keyframes = new Map<string, Rule>();
  const visit = (rule: Rule, outer: string) => {
    if (rule.findRule) return void keyframes.set(rule.name!, rule);
    const selector = rule.selectorText?.replaceAll('&', `:is(${outer})`) ?? outer;
    const declares = (name: string) => rule.style?.getPropertyValue(name);
    if (
      declares('transition-duration') ||
      declares('animation-name') ||
      declares('transition') ||
      declares('animation')
    )
      selectors.add(selector);
    for (const inner of (rule.styleSheet ?? rule).cssRules ?? []) visit(inner, selector);
  };
  for (const sheet of wrapperOf<{ styleSheets: Rule[] }>(document).styleSheets) visit(sheet, '*');
  known = { selector: selectors.size > 0 ? `:is(${[...selectors]})` : '', keyframes };
  return known;
}

/** The frames of a `@keyframes` rule, as `KeyframeEffect` takes them. */
export function framesOf({ cssRules = [] }: Rule): object[] {
  return [...cssRules].flatMap(({ keyText, style }) => {
    const values = Object.fromEntries(
      [...style!].map((name) => [name, style!.getPropertyValue(name)]),
    );
    return keyText!.split(',').map((key) => ({ ...values, offset: Number.parseFloat(key) / 100 }));
  });
}
