/** Without a `share`, it only shows that something is going on. */
export function ProgressBar({ label, share }: { label: string; share?: number }) {
  return (
    <label className="progress">
      <span>{label}</span>
      <span>{share === undefined ? "" : `${Math.floor(share * 100)}%`}</span>
      <progress value={share} />
    </label>
  );
}
