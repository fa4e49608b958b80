import { Form } from "../../components/Form";
import { say, t } from "../../i18n";
import type { ViewProps } from "../views";

export function AddEvent({ display, commands }: ViewProps) {
  const { event_types } = display.sheet.schema;
  const usual = display.events.findLast(({ start }) => start == null)?.type;
  return (
    <Form
      className="add-event"
      onSubmit={({ type }: { type: string }, form) => {
        form.querySelector("button")?.blur();
        commands.addEvent(type);
      }}
    >
      <select key={usual} name="type" aria-label={t.editor.eventType} defaultValue={usual}>
        {event_types.map(({ id, name }) => (
          <option key={id} value={id}>
            {say(name)}
          </option>
        ))}
      </select>
      <button>{t.editor.addEvent}</button>
    </Form>
  );
}
