import { t } from "../i18n";

interface ProgressProps {
  label: string;
  share?: number;
  secondsLeft?: number | null;
}

/** Without a `share`, it only shows that something is going on. */
export function ProgressBar({ label, share, secondsLeft }: ProgressProps) {
  return (
    <label className="progress">
      <span>{label}</span>
      <span>
        {share === undefined ? "" : `${Math.floor(share * 100)}%`}
        {secondsLeft ? ` · ${t.jobs.left(secondsLeft)}` : ""}
      </span>
      <progress value={share} />
    </label>
  );
}
