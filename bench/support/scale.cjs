/** A benchmark's usual size, multiplied by the SCALE variable. */
exports.scaled = (count) => Math.max(1, Math.round(count * (process.env.SCALE ?? 1)));
