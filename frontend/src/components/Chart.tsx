import { CartesianGrid, Legend, Line, LineChart, Tooltip, XAxis, YAxis, type DotItemDotProps } from "recharts";

import { language } from "../i18n";

export interface Series {
  name: string;
  /** A hollow point is one not to rely on. */
  points: { x: number; y: number; isHollow?: boolean }[];
}

interface ChartProps {
  title: string;
  xLabel: string;
  series: Series[];
  /** Where the horizontal axis ends, if not at the last point. */
  xEnd?: number;
  fromZero?: boolean;
  /** The horizontal axis counts days since 1970. */
  byDay?: boolean;
}

const COLOURS = ["var(--accent)", "var(--caution)", "var(--good)", "var(--bad)", "var(--muted)", "#0891b2", "#c026d3"];
const MOST_DOTS = 60;

const format = (value: unknown) => Number(value).toLocaleString(language, { maximumSignificantDigits: 3 });

export const DAY_MS = 86_400_000;
const formatDay = (day: unknown) =>
  new Date(Number(day) * DAY_MS).toLocaleDateString(language, { month: "short", day: "numeric", timeZone: "UTC" });

function Dot({ cx, cy, stroke, payload }: DotItemDotProps) {
  const { isHollow } = payload as Series["points"][number];
  return <circle cx={cx} cy={cy} r={3} stroke={stroke} fill={isHollow ? "var(--surface)" : stroke} />;
}

export function Chart({ title, xLabel, series, xEnd, fromZero, byDay }: ChartProps) {
  const drawn = series.filter(({ points }) => points.length);
  const axis = { stroke: "var(--line)", tick: { fill: "var(--muted)", fontSize: 12 } };
  return (
    <figure className="chart" aria-label={title}>
      <figcaption>{title}</figcaption>
      <LineChart responsive width="100%" height={190} title={title} margin={{ top: 6, right: 14, bottom: 12 }}>
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis
          {...axis}
          type="number"
          dataKey="x"
          allowDecimals={false}
          domain={byDay ? ["dataMin", "dataMax"] : [0, xEnd ?? "auto"]}
          tickFormatter={byDay ? formatDay : undefined}
          label={{ value: xLabel, position: "insideBottom", offset: -6, fill: "var(--muted)", fontSize: 12 }}
        />
        <YAxis {...axis} dataKey="y" width={40} domain={[fromZero ? 0 : "auto", "auto"]} tickFormatter={format} />
        <Tooltip
          labelFormatter={byDay ? formatDay : undefined}
          formatter={format}
          isAnimationActive={false}
          wrapperClassName="chart-tip"
        />
        {drawn.length > 1 && <Legend verticalAlign="top" height={26} iconType="plainline" />}
        {drawn.map(({ name, points }, index) => (
          <Line
            key={name}
            name={name}
            data={points}
            dataKey="y"
            stroke={COLOURS[index % COLOURS.length]}
            strokeWidth={1.5}
            dot={points.length <= MOST_DOTS && Dot}
            isAnimationActive={false}
          />
        ))}
      </LineChart>
    </figure>
  );
}
