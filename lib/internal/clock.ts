/** The loop's clock, real or virtual. All times are milliseconds, with fractions. */
export const clock = binding<{
  /** Since the program began. On the virtual clock each call takes a microsecond. */
  now(): number;
  /** The same for bucle's own use: it takes no virtual time. */
  peek(): number;
  /** When the program began, since 1970. */
  origin(): number;
}>('clock');
