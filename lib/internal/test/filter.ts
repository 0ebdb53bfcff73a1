// Which tests run: `only`, and the name patterns.
import { patternsOf } from './settings.ts';
import type { Test } from './test.ts';

/** A pattern may match a test's own name, or that name after those of the suites above it. */
function matches(patterns: RegExp[], test: Test): boolean {
  const names = test
    .lineage()
    .slice(1)
    .map(({ definition }) => definition.name);
  const fullName = names.join(' ');
  return patterns.some((pattern) =>
    [names.at(-1)!, fullName].some((name) => name.search(pattern) >= 0),
  );
}

export function createFilter(honoursOnly: boolean, requiresOnly: boolean): (test: Test) => boolean {
  const wanted = patternsOf('--test-name-pattern');
  const unwanted = patternsOf('--test-skip-pattern');

  function passesOnly(test: Test): boolean {
    const parent = test.parent!;
    const isRestricted = parent.runOnly || parent.holdsOnly || (requiresOnly && !parent.parent);
    return !honoursOnly || !isRestricted || test.holdsOnly || Boolean(test.definition.options.only);
  }

  return function includes(test: Test): boolean {
    if (!passesOnly(test) || (unwanted.length > 0 && matches(unwanted, test))) return false;
    if (
      wanted.length === 0 ||
      test
        .lineage()
        .slice(1)
        .some((each) => matches(wanted, each))
    )
      return true;
    return test.children.some(includes);
  };
}
