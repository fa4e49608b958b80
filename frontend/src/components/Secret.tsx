import { useState } from "react";

import { t } from "../i18n";

/** A link or a token that the server will not tell again. */
export function Secret({ value }: { value: string }) {
  const [copied, setCopied] = useState("");
  return (
    <div className="secret">
      <input readOnly autoFocus value={value} aria-label={t.account.once} onFocus={({ target }) => target.select()} />
      {/* Plain HTTP has no clipboard. */}
      {navigator.clipboard && (
        <button onClick={() => void navigator.clipboard.writeText(value).then(() => setCopied(value))}>
          {copied === value ? t.account.copied : t.account.copy}
        </button>
      )}
      <small>{t.account.once}</small>
    </div>
  );
}
