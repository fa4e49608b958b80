import { t } from "../i18n";

export function Pager({ page, pages = 0, turn }: { page: number; pages?: number; turn: (page: number) => void }) {
  return (
    (pages > 1 || page > 1) && (
      <div className="pager">
        <button disabled={page === 1} onClick={() => turn(page - 1)}>
          {t.documents.previous}
        </button>
        {page} / {pages}
        <button disabled={page >= pages} onClick={() => turn(page + 1)}>
          {t.documents.next}
        </button>
      </div>
    )
  );
}
