import type { ReactNode } from "react";

interface CardProps {
  title: string;
  className?: string;
  /** Stands beside the title. */
  action?: ReactNode;
  children: ReactNode;
}

export function Card({ title, className = "", action, children }: CardProps) {
  return (
    <section className={`card ${className}`} aria-label={title}>
      <div className="spread">
        <h2>{title}</h2>
        {action}
      </div>
      {children}
    </section>
  );
}
