import { useMutation, useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api, inDocument } from "../api/client";
import { Dialog } from "../components/Dialog";
import { Form } from "../components/Form";
import { Problem } from "../components/Problem";
import { quoteOf, Quotes } from "../components/Quotes";
import { formatTime, t } from "../i18n";
import { codePoints } from "./model/offsets";
import type { Opened } from "./saving/open";

const TEXT = "/api/projects/{project_id}/documents/{document_id}/text";
const LONGEST_FIX = 500;
const PLACES_SHOWN = 30;
const CONTEXT = 12;

function placesOf(words: string[], characters: string[]) {
  const starts = characters.flatMap((_, at) =>
    words.length && words.every((own, step) => characters[at + step] === own) ? [at] : [],
  );
  return starts.slice(0, PLACES_SHOWN).map((start) => quoteOf(characters, start, start + words.length, CONTEXT));
}

export function FixTextDialog({
  project,
  document,
  store,
  onClose,
}: Opened & { project: number; onClose: () => void }) {
  const [old, setOld] = useState("");
  const where = inDocument(project, document.id);
  const versions = useQuery({ queryKey: ["text", document.id], queryFn: () => answer(api.GET(TEXT, where)) });
  const fix = useMutation({
    async mutationFn(fields: { start: string; new: string }) {
      await store.saved();
      await answer(api.POST(TEXT, { ...where, body: { start: Number(fields.start), old, new: fields.new } }));
      location.reload();
    },
  });
  const places = placesOf(codePoints(old), codePoints(document.text));
  const words = t.fixing;
  return (
    <Dialog title={words.start} className="form-dialog" onClose={onClose}>
      <Form onSubmit={(fields: { start: string; new: string }) => fix.mutate(fields)}>
        <p className="muted">{words.hint}</p>
        <label>
          {words.old}
          <input value={old} maxLength={LONGEST_FIX} onChange={({ target }) => setOld(target.value)} />
        </label>
        {old && !places.length && <p className="caution">{words.notFound}</p>}
        <div role="radiogroup" aria-label={words.where}>
          {places.map((place) => (
            <label key={`${old} ${place.start}`} className="tick">
              <input type="radio" name="start" value={place.start} required defaultChecked={places.length === 1} />{" "}
              <Quotes quotes={[place]} />
            </label>
          ))}
        </div>
        <label>
          {words.new}
          <input name="new" maxLength={LONGEST_FIX} autoComplete="off" />
        </label>
        <Problem error={fix.error} />
        <button className="primary" disabled={!places.length || fix.isPending}>
          {words.save}
        </button>
        {versions.data?.map((own) => (
          <small key={own.number}>
            {words.version(own.number, own.author, formatTime(own.created_at))}: <del>{own.old}</del>{" "}
            <ins>{own.new}</ins>
          </small>
        ))}
      </Form>
    </Dialog>
  );
}
