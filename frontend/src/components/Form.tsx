import type { ReactNode } from "react";

interface FormProps<Fields> {
  className?: string;
  onSubmit: (fields: Fields, form: HTMLFormElement) => void;
  children: ReactNode;
}

/** Hands over its named fields as an object. */
export function Form<Fields>({ className = "form", onSubmit, children }: FormProps<Fields>) {
  return (
    <form
      className={className}
      onSubmit={(event) => {
        event.preventDefault();
        onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as Fields, event.currentTarget);
      }}
    >
      {children}
    </form>
  );
}

export function Options({ names }: { names: Record<string, string> }) {
  return Object.entries(names).map(([value, name]) => (
    <option key={value} value={value}>
      {name}
    </option>
  ));
}
