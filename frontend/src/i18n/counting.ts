export const count = (n: number, noun: string) => `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
export const number = (n: number) => n.toLocaleString("zh");
