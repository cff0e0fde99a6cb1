/** Numbers in [0, 1) that follow from the seed. */
export function seededUniform(seed) {
  let state = Math.imul(seed + 1, 0x9e3779b9) >>> 0;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
