interface TabsProps<Name extends string> {
  names: Partial<Record<Name, string>>;
  chosen: Name;
  choose: (name: Name) => void;
}

export function Tabs<Name extends string>({ names, chosen, choose }: TabsProps<Name>) {
  return (
    <div className="tabs">
      {(Object.keys(names) as Name[]).map((name) => (
        <button key={name} aria-pressed={name === chosen} onClick={() => choose(name)}>
          {names[name]}
        </button>
      ))}
    </div>
  );
}
