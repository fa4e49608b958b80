import type { Disagreement, Item } from "../../api/types";
import { t } from "../../i18n";
import type { Display } from "../model/display";
import { ItemInContext } from "./ItemInContext";

interface BarProps {
  display: Display;
  disagreement: Disagreement;
  left: number;
  choose: (item?: Item) => void;
}

export function DisagreementBar({ display, disagreement, left, choose }: BarProps) {
  const { schema, characters } = display.sheet;
  return (
    <section className="palette disagreement" aria-label={t.review.disagreement}>
      <p>
        <strong>{t.review.left(left)}</strong> <small>{t.review.keys}</small>
      </p>
      <div>
        {disagreement.options.map(({ item, people }, index) => (
          <button key={index} onClick={() => choose(item)}>
            <kbd>{index + 1}</kbd>{" "}
            <ItemInContext item={item} find={(id) => display.item(id)} schema={schema} characters={characters} />{" "}
            <span className="badge">{people.join(", ")}</span>
          </button>
        ))}
        <button onClick={() => choose()}>
          <kbd>0</kbd> {t.review.neither}{" "}
          {disagreement.without.length > 0 && <span className="badge">{disagreement.without.join(", ")}</span>}
        </button>
      </div>
    </section>
  );
}
