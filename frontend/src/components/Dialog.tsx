import type { ReactNode } from "react";

import { t } from "../i18n";

const open = (dialog: HTMLDialogElement | null) => void (dialog && !dialog.open && dialog.showModal());

interface DialogProps {
  title: string;
  className?: string;
  onClose: () => void;
  children: ReactNode;
}

export function Dialog({ title, className, onClose, children }: DialogProps) {
  return (
    <dialog className={className} ref={open} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button className="quiet close" onClick={onClose}>
        {t.close}
      </button>
    </dialog>
  );
}
