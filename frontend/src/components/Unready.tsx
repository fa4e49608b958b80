import type { UseQueryResult } from "@tanstack/react-query";

import { t } from "../i18n";

/** Stands in for what a query has not yet brought. */
export function Unready({ query }: { query: UseQueryResult }) {
  if (!query.error) return <p className="unready loading">{t.loading}</p>;
  return (
    <p className="unready" role="alert">
      {query.error.message} <button onClick={() => void query.refetch()}>{t.retry}</button>
    </p>
  );
}
