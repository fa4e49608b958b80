/** Causal chains as lines beside the rows of the event table: each cause has a lane that reaches all its effects. */
export interface Lane {
  column: number;
  first: number;
  last: number;
  cause: number;
  effects: number[];
}

export const MAX_LANES = 5;

/** From pairs of row numbers. Short lanes lie nearest to the rows; past the limit, they share the outermost. */
export function layLanes(pairs: [cause: number, effect: number][]): Lane[] {
  const effectsOf = new Map<number, number[]>();
  for (const [cause, effect] of pairs) effectsOf.set(cause, [...(effectsOf.get(cause) ?? []), effect]);
  const lanes = [...effectsOf].map(([cause, effects]) => ({
    column: 0,
    first: Math.min(cause, ...effects),
    last: Math.max(cause, ...effects),
    cause,
    effects,
  }));
  const taken = new Set<number>();
  for (const lane of lanes.sort((a, b) => a.last - a.first - (b.last - b.first))) {
    const rows = Array.from({ length: lane.last - lane.first + 1 }, (_, index) => lane.first + index);
    while (lane.column < MAX_LANES - 1 && rows.some((row) => taken.has(row * MAX_LANES + lane.column)))
      lane.column += 1;
    for (const row of rows) taken.add(row * MAX_LANES + lane.column);
  }
  return lanes;
}
