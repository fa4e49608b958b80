import { t } from "../../i18n";

interface PagerProps {
  page: number;
  size: number;
  total: number;
  name?: string;
  turnTo: (page: number) => void;
}

export function Pager({ page, size, total, name, turnTo }: PagerProps) {
  return (
    total > size && (
      <div className="panel-pager" role="group" aria-label={name}>
        {name}
        <button disabled={page === 0} onClick={() => turnTo(page - 1)}>
          {t.documents.previous}
        </button>
        {page * size + 1}–{Math.min((page + 1) * size, total)} / {total}
        <button disabled={(page + 1) * size >= total} onClick={() => turnTo(page + 1)}>
          {t.documents.next}
        </button>
      </div>
    )
  );
}
