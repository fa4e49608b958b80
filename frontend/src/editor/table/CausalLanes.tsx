import type { Lane } from "../model/lanes";

export const LANE_PX = 7;

/** One row's share of the lanes: a line for each that passes, a dot at a cause, and an arrow at an effect. */
export function CausalLanes({ lanes, row, width }: { lanes: Lane[]; row: number; width: number }) {
  const passing = lanes.filter(({ first, last }) => first <= row && row <= last);
  return (
    passing.length > 0 && (
      <svg className="lanes" width={width + 10} aria-hidden>
        {passing.map(({ column, first, last, cause, effects }) => {
          const x = width - column * LANE_PX - 2;
          const isEffect = effects.includes(row);
          return (
            <g key={cause}>
              <line x1={x} x2={x} y1={row === first ? "50%" : 0} y2={row === last ? "50%" : "100%"} />
              {(isEffect || row === cause) && <line x1={x} x2={width + 8} y1="50%" y2="50%" />}
              {row === cause && <circle cx={x} cy="50%" r={2.6} />}
              {isEffect && (
                <svg x={width + 4} y="50%">
                  <path d="M0 -3.5L6 0L0 3.5z" />
                </svg>
              )}
            </g>
          );
        })}
      </svg>
    )
  );
}
