import type { ReactNode } from "react";

import { t } from "../i18n";

const open = (dialog: HTMLDialogElement | null) => void (dialog && !dialog.open && dialog.showModal());

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  return (
    <dialog ref={open} aria-label={title} onClose={onClose}>
      <h2>{title}</h2>
      {children}
      <button className="quiet close" onClick={onClose}>
        {t.close}
      </button>
    </dialog>
  );
}
