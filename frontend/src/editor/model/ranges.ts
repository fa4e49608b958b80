/** Stretches of a text, in code points. */
export interface Range {
  start: number;
  end: number;
}

export const lengthOf = ({ start, end }: Range) => end - start;
export const shared = (a: Range, b: Range) => Math.max(0, Math.min(a.end, b.end) - Math.max(a.start, b.start));
export const overlap = (a: Range, b: Range) => a.start < b.end && b.start < a.end;
export const samePlace = (a: Range, b: Range) => a.start === b.start && a.end === b.end;
export const likeness = (a: Range, b: Range) => shared(a, b) / (lengthOf(a) + lengthOf(b) - shared(a, b));
export const between = (a: number, b: number): Range => ({ start: Math.min(a, b), end: Math.max(a, b) });

/** Undefined if nothing but blanks is left. */
export function withoutBlanks(characters: string[], { start, end }: Range): Range | undefined {
  while (start < end && !characters[start]?.trim()) start += 1;
  while (start < end && !characters[end - 1]?.trim()) end -= 1;
  return start < end ? { start, end } : undefined;
}

/** Which characters some ranges cover, to test many others against them. */
export class Cover {
  private readonly marks: Uint8Array;

  constructor(length: number, ranges: Range[] = []) {
    this.marks = new Uint8Array(length);
    for (const range of ranges) this.add(range);
  }

  add({ start, end }: Range): void {
    this.marks.fill(1, start, end);
  }

  touches({ start, end }: Range): boolean {
    for (let at = start; at < end; at++) if (this.marks[at]) return true;
    return false;
  }
}

/** The first of those that score highest. */
export function best<T>(candidates: Iterable<T>, score: (candidate: T) => number): T | undefined {
  let [chosen, highest]: [T | undefined, number] = [undefined, -Infinity];
  for (const candidate of candidates) {
    const own = score(candidate);
    if (own > highest) [chosen, highest] = [candidate, own];
  }
  return chosen;
}
