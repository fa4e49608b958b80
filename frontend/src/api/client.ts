import { notifyManager, QueryClient } from "@tanstack/react-query";
import createClient from "openapi-fetch";

import { language, t } from "../i18n";
import type { paths } from "./schema";

/** `status` is 0 when the server could not be reached. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }

  get isTemporary(): boolean {
    return this.status === 0 || this.status >= 500;
  }
}

// By default an answer waits for a timer before it is shown.
notifyManager.setScheduler(queueMicrotask);

export const queries = new QueryClient({
  defaultOptions: {
    // A browser that calls itself offline can still reach a site on its own machine.
    queries: {
      networkMode: "always",
      retry: (count, error) => count < 2 && error instanceof ApiError && error.isTemporary,
    },
    mutations: { networkMode: "always" },
  },
});

export function commonHeaders(): Record<string, string> {
  const token = /(?:^|; )eventx_csrf=([^;]*)/.exec(document.cookie)?.[1] ?? "";
  return { "X-CSRFToken": token, "Accept-Language": language };
}

export function refusal(status: number, body: unknown): ApiError {
  if (status === 401) void queries.invalidateQueries({ queryKey: ["session"] });
  const detail = body && typeof body === "object" && "detail" in body ? String(body.detail) : undefined;
  const known: Record<number, string> = { 0: t.errors.unreachable, 404: t.errors.notFound };
  return new ApiError(
    status,
    known[status] ?? detail ?? (status === 413 ? t.errors.tooLarge : t.errors.server(status)),
  );
}

export const api = createClient<paths>();
api.use({
  onRequest({ request }) {
    for (const [name, value] of Object.entries(commonHeaders())) request.headers.set(name, value);
  },
});

/** The answer's body, or an `ApiError`. */
export async function answer<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call.catch(() => Promise.reject(refusal(0, undefined)));
  if (!response.ok) throw refusal(response.status, error);
  return data as T;
}

export const inProject = (project_id: number) => ({ params: { path: { project_id } } });
export const inDocument = (project_id: number, document_id: number) => ({
  params: { path: { project_id, document_id } },
});
export const inJob = (project_id: number, job_id: number) => ({ params: { path: { project_id, job_id } } });
