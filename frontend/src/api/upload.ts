import { t } from "../i18n";
import { ApiError, commonHeaders, refusal } from "./client";
import type { Job } from "./types";

const MAX_BYTES = 1024 ** 3;

/** `fetch` cannot tell how much it has sent. */
export function upload(url: string, form: FormData, onProgress: (share: number) => void): Promise<Job> {
  const size = [...form.values()].reduce((sum, part) => sum + (part instanceof File ? part.size : 0), 0);
  if (size > MAX_BYTES) return Promise.reject(new ApiError(413, t.errors.tooLarge));
  return new Promise((resolve, reject) => {
    const request = new XMLHttpRequest();
    request.open("POST", url);
    request.responseType = "json";
    for (const [name, value] of Object.entries(commonHeaders())) request.setRequestHeader(name, value);
    request.upload.onprogress = ({ loaded, total }) => onProgress(loaded / total);
    request.onloadend = () =>
      request.status === 202 ? resolve(request.response as Job) : reject(refusal(request.status, request.response));
    request.send(form);
  });
}
