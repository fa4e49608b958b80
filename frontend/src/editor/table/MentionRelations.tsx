import { say, t } from "../../i18n";
import { Chip } from "./Chip";
import { isLink } from "../model/annotation";
import { watch } from "../useUnseen";
import { flag, type ViewProps } from "../views";

/** Relations that start at a mention, and so have no row in the event table. */
export function MentionRelations(views: ViewProps) {
  const { display } = views;
  const { items } = display.sheet;
  const links = [...items.values()].filter(isLink).filter(({ source }) => display.item(source)?.kind === "mention");
  return (
    links.length > 0 && (
      <table className="events">
        <thead>
          <tr>
            <th>{t.editor.mentions}</th>
            <th>{t.editor.relations}</th>
          </tr>
        </thead>
        <tbody>
          {links.map((link) => (
            <tr
              key={link.id}
              data-focus={flag(views.hand.focus?.id === link.source)}
              data-watch={watch(display.sheet, link)}
            >
              <th scope="row">{display.words(display.item(link.source))}</th>
              <td className="relations">
                <Chip item={link} {...views}>
                  <b>{say(display.label(link).name)}</b> {display.words(link)}
                </Chip>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    )
  );
}
