const values = binding<{ constants(): object }>('fs/constants').constants();

export const constants: Readonly<Record<string, number>> = Object.create(null);
for (const [name, value] of Object.entries(values)) {
  Object.defineProperty(constants, name, { value, enumerable: true });
}
