type Table = Record<string, number>;

const native = binding<Record<'errors' | 'signals' | 'dlopenFlags', () => Table>>('os-constants');
const bare = <T extends object>(members: T): T => Object.setPrototypeOf(members, null);

export const constants = bare({
  UV_UDP_REUSEADDR: 4,
  dlopen: bare(native.dlopenFlags()),
  errno: bare(native.errors()),
  signals: Object.freeze(bare(native.signals())),
  priority: bare({
    PRIORITY_LOW: 19,
    PRIORITY_BELOW_NORMAL: 10,
    PRIORITY_NORMAL: 0,
    PRIORITY_ABOVE_NORMAL: -7,
    PRIORITY_HIGH: -14,
    PRIORITY_HIGHEST: -20,
  }),
});
